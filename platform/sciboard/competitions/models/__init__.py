from sciboard.competitions.models.competition import AuditEntry, Competition, RevisionStep
from sciboard.competitions.models.data import GoldVersion, GoldViewing, Image, Split, Track
from sciboard.competitions.models.overall import OverallBoard
from sciboard.competitions.models.pages import Announcement, Page, Picture
from sciboard.competitions.models.phase import Part, Phase

__all__ = [
    "Announcement",
    "AuditEntry",
    "Competition",
    "GoldVersion",
    "GoldViewing",
    "Image",
    "OverallBoard",
    "Page",
    "Part",
    "Phase",
    "Picture",
    "RevisionStep",
    "Split",
    "Track",
]
