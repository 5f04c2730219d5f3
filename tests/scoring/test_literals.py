import io

import pytest

from scoring import get_benchmark, read_gold


@pytest.mark.parametrize(
    "cell", ["['1.50' 'b c']", "['1.50', 'b c']", '[""1.50"", ""b c""]', "['1.50'\n 'b c']"]
)
def test_a_list_in_a_cell_is_restored_however_it_was_written(cell):
    gold = read_gold(get_benchmark("verisciqa"), io.BytesIO(f'id,options,answer\n1,"{cell}",A\n'.encode()))
    assert gold.items[0].fields["options"] == ["1.50", "b c"]
