from sciboard.competitions.models.competition import AuditEntry, Competition
from sciboard.competitions.models.data import GoldVersion, Image, Split, Track
from sciboard.competitions.models.phase import Part, Phase

__all__ = ["AuditEntry", "Competition", "GoldVersion", "Image", "Part", "Phase", "Split", "Track"]
