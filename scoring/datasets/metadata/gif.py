"""A GIF with only its palettes, its frames, and how they are played."""

_EXTENSION, _FRAME, _END = b"!,;"
_FRAME_CONTROL = b"!\xf9"
_LOOP = b"!\xff\x0bNETSCAPE2.0\x03\x01"


def bare_gif(data: bytes) -> bytes:
    at = 13 + _palette_bytes(data[10])
    # The thirteenth byte is the aspect ratio of a pixel, which browsers ignore.
    parts = [b"GIF89a", data[6:12], b"\0", data[13:at]]
    while data[at] != _END:
        if data[at] == _FRAME:
            end = _after_blocks(data, at + 11 + _palette_bytes(data[at + 9]))
            parts.append(data[at:end])
        elif data[at] == _EXTENSION:
            end = _after_blocks(data, at + 2)
            if data.startswith(_FRAME_CONTROL, at):
                parts.append(_FRAME_CONTROL + b"\4" + data[at + 3 : at + 7] + b"\0")
            elif data.startswith(_LOOP, at):
                parts.append(data[at : at + len(_LOOP) + 2] + b"\0")
        else:
            # Decoders skip stray bytes between blocks.
            end = at + 1
        at = end
    return b"".join([*parts, bytes([_END])])


def _palette_bytes(flags: int) -> int:
    return 3 << ((flags & 7) + 1) if flags & 0x80 else 0


def _after_blocks(data: bytes, at: int) -> int:
    while data[at]:
        at += data[at] + 1
    return at + 1
