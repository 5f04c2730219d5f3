import pytest

from sciboard.bundles.folder import MANIFEST, Bundle


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("∠B = 90°, and −3 ✅", "utf-8"),
        ("word " * 90_000 + "Łódź", "utf-8"),
        ("Łódź", "utf-8-sig"),
        ("Łódź", "utf-16"),
        ("Müller’s “task” – 5 €", "cp1252"),
        ("", "utf-8"),
    ],
)
def test_a_text_is_read_in_its_own_encoding(tmp_path, text, encoding):
    (tmp_path / MANIFEST).write_bytes(text.encode(encoding))
    assert Bundle(tmp_path, tmp_path).text(MANIFEST) == text
