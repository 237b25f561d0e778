"""The locations file of MaxMind's GeoLite2, such as GeoLite2-City-Locations-en.csv."""

import csv
import io
import re
from pathlib import Path

from seedset.readers.files import Unreadable, read_text

_LEVELS = {
    "country_name": "country",
    "subdivision_1_name": "province",
    "subdivision_2_name": "province",
    "city_name": "city",
}
_HEADER = re.compile(r"^.*?([,;\t|])?[\" ]*country[_ ]name[\" ]*([,;\t|])?", re.I | re.M)
_REMEDY = "Give GeoLite2-City-Locations-en.csv, from MaxMind's GeoLite2 City CSV download."


def read_geolite(path: Path) -> set[tuple[str, str]]:
    """Each level ("city", "province" or "country") and name."""
    text = io.StringIO(read_text(path), newline=None).read()
    header = _HEADER.search(text)
    if not header:
        raise Unreadable(path, "no country_name column", _REMEDY)
    rows = csv.reader(
        io.StringIO(text[header.start() :]), delimiter=header[1] or header[2] or ",", skipinitialspace=True
    )
    try:
        levels = [_LEVELS.get(name.strip().lower().replace(" ", "_")) for name in next(rows)]
        places = {
            (level, cell.strip())
            for row in rows
            for level, cell in zip(levels, row, strict=False)
            if level and cell.strip()
        }
    except csv.Error as error:
        raise Unreadable(path, "not valid CSV", _REMEDY) from error
    if not places:
        raise Unreadable(path, "no places", _REMEDY)
    return places
