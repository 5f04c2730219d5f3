from sciboard.submissions.packed import PackedMapping


def test_every_value_comes_back():
    values = {f"é{n}": [str(n), "\ud800"] for n in range(1000)}
    packed = PackedMapping(values)
    assert {key: packed.get(key) for key in values} == values
    assert packed.get("absent", ()) == PackedMapping({}).get("absent", ()) == ()
