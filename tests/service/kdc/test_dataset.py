import re
from pathlib import Path

from wh40kdc.data import raw_data

from service import kdc
from service.kdc.dataset import records


def test_each_collection_that_we_use_is_read_as_the_package_reads_it():
    source = "".join(path.read_text("utf-8") for path in Path(kdc.__file__).parent.glob("*.py"))
    used = set(re.findall(r'records?\("(\w+)"', source))
    assert {"units", "terrain_layouts"} <= used
    assert [name for name in used if records(name) != raw_data()[name]] == []
