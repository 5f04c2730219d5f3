"""The fields that an uploader has chosen to have read. It needs no Django."""

from typing import NamedTuple

#: The reader tells names apart by so many characters.
FIELD_NAME_LENGTH = 200


class FieldChoice(NamedTuple):
    """An empty name leaves that field to the reader."""

    id_field: str = ""
    prediction_field: str = ""


NO_CHOICE = FieldChoice()
