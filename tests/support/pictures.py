import io

from PIL import Image, PngImagePlugin


def png_bytes(colour="red", comment=""):
    buffer, notes = io.BytesIO(), PngImagePlugin.PngInfo()
    if comment:
        notes.add_text("Comment", comment)
    Image.new("RGB", (8, 8), colour).save(buffer, "PNG", pnginfo=notes)
    return buffer.getvalue()


def colour_of(content):
    return Image.open(io.BytesIO(content)).convert("RGB").getpixel((0, 0))
