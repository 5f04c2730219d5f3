import io
import stat
import struct
import zipfile
import zlib

import pytest
from PIL import Image

from scoring import Benchmark, Item, Limits, Refusal
from scoring.datasets import bounded_image, image_names, open_images
from tests.needs import shared_data


def encoded(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def picture(width, kind="PNG"):
    return encoded(Image.effect_noise((width, 18), 60).convert("RGB"), kind)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer


def claiming_size(side):
    """A small PNG whose header says that it is huge."""
    data = picture(1)
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.fixture(params=["folder", "zip"])
def source(request, tmp_path):
    def write(files):
        if request.param == "zip":
            return zipped(files)
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        return tmp_path

    return write


@pytest.mark.parametrize(
    ("files", "name", "found"),
    [
        (["a.png", "old/a.png"], "a.png", "a.png"),
        (["export/images/a.png"], "a.png", "export/images/a.png"),
        (["x/dev/a.png", "x/test/a.png"], "dev/a.png", "x/dev/a.png"),
        (["dev/a.png", "test/a.png"], "figures/test/a.png", "test/a.png"),
        (["a.png"], "images/a.png", "a.png"),
        (["renamed/a.png"], "images/a.png", "renamed/a.png"),
        (["dev/a.png"], ".\\dev\\a.png", "dev/a.png"),
        (["e\u0301.png"], "\u00e9.png", "e\u0301.png"),
        (["x/a.png", "__MACOSX/x/a.png", "x/.cache/a.png"], "a.png", "x/a.png"),
        (["dev/a.png", "test/a.png"], "a.png", None),
        (["dev/b.png", "test/a.png"], "dev/a.png", None),
        (["ba.png"], "a.png", None),
        (["a.png"], "../a.png", None),
        (["a.png"], "/a.png", None),
        (["a.png"], "C:\\a.png", None),
        (["a.png"], "", None),
    ],
)
def test_a_name_finds_its_own_file_or_none(source, files, name, found):
    contents = {file: picture(width) for width, file in enumerate(files, start=1)}
    with open_images(source(contents)) as images:
        image = images.read(name)
    assert (image and image.data) == contents.get(found)


@pytest.mark.parametrize(("file", "found"), [("a.png", []), ("x/dev/a.png", ["dev/a.png"])])
def test_one_file_never_serves_two_names(source, file, found):
    names = ["dev/a.png", "test/a.png"]
    with open_images(source({file: picture(1)}), names=names) as images:
        assert [name for name in names if images.read(name)] == found


@pytest.mark.parametrize(
    ("kind", "content_type", "extension"),
    [
        ("JPEG", "image/jpeg", "jpg"),
        ("MPO", "image/jpeg", "jpg"),
        ("PNG", "image/png", "png"),
        ("WEBP", "image/webp", "webp"),
        ("GIF", "image/gif", "gif"),
    ],
)
def test_the_type_comes_from_the_content(kind, content_type, extension):
    frame = Image.new("RGB", (187, 18))
    data = encoded(frame, kind, **({"save_all": True, "append_images": [frame]} if kind == "MPO" else {}))
    with open_images(zipped({"a.jpg": data})) as images:
        image = images.read("a.jpg")
    assert (image.content_type, image.extension) == (content_type, extension)
    assert (image.width, image.height) == (187, 18)


BAD_IMAGES = {
    "svg": (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a JPEG"),
    "html": (b"<!doctype html><title>Not found</title>", "not a JPEG"),
    "empty": (b"", "not a JPEG"),
    "tiff": (picture(9, "TIFF"), "not a JPEG"),
    "cut png": (picture(200)[:-900], "cut short"),
    "cut jpeg": (picture(200, "JPEG")[:-500], "cut short"),
    "large": (claiming_size(9000), "64,000,000 pixels"),
    "bomb": (claiming_size(60000), "64,000,000 pixels"),
}


@pytest.mark.parametrize(("data", "reason"), BAD_IMAGES.values(), ids=BAD_IMAGES)
def test_a_bad_image_is_refused_by_name_and_spoils_no_other(source, data, reason):
    with open_images(source({"bad.png": data, "good.png": picture(3)})) as images:
        with pytest.raises(Refusal, match=rf"bad\.png: .*{reason}"):
            images.read("bad.png")
        assert images.read("good.png").width == 3


def test_links_lead_nowhere_outside(tmp_path):
    folder = tmp_path / "images"
    folder.mkdir()
    (tmp_path / "outside.png").write_bytes(picture(1))
    (folder / "real.png").write_bytes(picture(2))
    for name, target in {
        "out.png": "../outside.png",
        "up": "..",
        "in.png": "real.png",
        "loop": "loop",
    }.items():
        (folder / name).symlink_to(target)
    with open_images(folder) as images:
        assert [images.read(name) for name in ("out.png", "up/outside.png", "loop")] == [None] * 3
        assert images.read("in.png").width == 2
    link = zipfile.ZipInfo("out.png")
    link.external_attr = stat.S_IFLNK << 16
    with open_images(zipped({link: "../outside.png"})) as images:
        assert images.read("out.png") is None


def test_a_zip_from_macos_keeps_its_accents():
    data = zipped({"XX.png": picture(4)}).getvalue().replace(b"XX.png", "é.png".encode())
    with open_images(io.BytesIO(data)) as images:
        assert images.read("é.png").width == 4


def test_a_damaged_entry_is_refused_by_name():
    data = zipped({"a.png": picture(4)}, zipfile.ZIP_STORED).getvalue().replace(b"IHDR", b"XXXX")
    with open_images(io.BytesIO(data)) as images, pytest.raises(Refusal, match=r"a\.png: .*damaged"):
        images.read("a.png")


def test_a_huge_file_is_not_read_whole(tmp_path):
    with (tmp_path / "a.png").open("wb") as file:
        file.truncate(2**32)
    with open_images(tmp_path) as images, pytest.raises(Refusal, match="larger than 64 MB"):
        images.read("a.png")


@pytest.mark.parametrize(
    ("archive", "reason"),
    [
        (zipped({"a.png": bytes(50_000)}), "SCIBOARD_MAX_UNPACKED_BYTES"),
        (zipped(dict.fromkeys("abc", b"")), "SCIBOARD_MAX_ROWS"),
        (zipped({"a.png": b""}, zipfile.ZIP_BZIP2), "Deflate"),
        (io.BytesIO(b"plain text"), "not a readable folder or zip"),
    ],
)
def test_an_unusable_zip_is_refused(archive, reason):
    with pytest.raises(Refusal, match=reason), open_images(archive, Limits(unpacked_bytes=10_000, rows=2)):
        pass


def test_a_wrong_path_is_named(tmp_path):
    with pytest.raises(Refusal, match="absent"), open_images(tmp_path / "absent"):
        pass


def test_real_figures_pass():
    folder = shared_data("sciclaimeval/explorer_figures")
    with open_images(folder) as images:
        for path in sorted(folder.iterdir())[:5]:
            assert images.read(f"explorer_figures/{path.name}").data == path.read_bytes()


def test_image_names_are_the_texts_of_the_image_fields():
    benchmark = Benchmark()
    benchmark.image_fields = ("one", "many", "blank", "embedded", "absent")
    fields = {"one": "a.png", "many": ["b.png", "a.png", None], "blank": " ", "embedded": {"bytes": ""}}
    assert image_names(benchmark, Item("1", (), fields)) == ["a.png", "b.png"]


def test_a_thumbnail_is_upright_and_has_no_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Sample photographer"
    thumbnail = bounded_image(encoded(Image.new("CMYK", (400, 200)), "JPEG", exif=exif), 100)
    image = Image.open(io.BytesIO(thumbnail.data))
    assert (image.mode, image.size, (thumbnail.width, thumbnail.height)) == ("RGB", (50, 100), (50, 100))
    assert not image.getexif()


@pytest.mark.parametrize(
    ("mode", "colour", "shown"), [("RGBA", (0, 0, 0, 0), 255), ("LA", (0, 0), 255), ("I;16", 0x8000, 128)]
)
def test_a_thumbnail_is_on_white_and_never_enlarged(mode, colour, shown):
    image = Image.open(io.BytesIO(bounded_image(encoded(Image.new(mode, (8, 4), colour)), 100).data))
    assert (image.size, image.getpixel((0, 0))) == ((8, 4), (shown,) * 3)
