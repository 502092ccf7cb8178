"""The printable marker sheets: their geometry, and a PDF of them at true size.

A sheet's own frame is in inches from where its two fold lines meet, x right and y down as printed.
Printed sheets outlive releases, so the dictionary, the ids and the geometry must never change.
"""

import cv2
import numpy as np

from calibration.arrays import Floats
from calibration.errors import CalibrationError
from calibration.geometry import UNIT_SQUARE

DICTIONARY = cv2.aruco.DICT_4X4_50
CORNER_SHEETS, SHEETS = 4, 5  # the fifth lies anywhere near the middle
MARKERS_PER_SHEET = 4
MARKER_IN = 2.7
PAPERS_PT = {"a4": (595.276, 841.89), "letter": (612.0, 792.0)}

_OFFSETS_IN = (0.5, 3.7)
_CELLS = 6
_PT_PER_IN = 72
_FOLDS_AT_IN = (0.9, 0.9)  # from the paper's top left, clear of every printer's margin
_RULER_AT_IN = 8.6
_CORNER_NAMES = ("top left", "top right", "bottom right", "bottom left")


def marker_corners_in(marker_id: int) -> Floats:
    """A marker's four corners in its sheet's frame, in the order in which OpenCV finds them."""
    row, column = divmod(marker_id % MARKERS_PER_SHEET, 2)
    return np.asarray(MARKER_IN * UNIT_SQUARE + np.take(_OFFSETS_IN, [column, row]))


def marker_pdf(paper: str = "a4") -> bytes:
    """Five pages. Both papers carry the same drawing, so sheets of either can be mixed."""
    if (size := PAPERS_PT.get(paper.strip().lower())) is None:
        raise CalibrationError(f'there is no paper called "{paper}": choose a4 or letter')
    # From here on the drawing is in the sheet's frame.
    left, top = _FOLDS_AT_IN[0] * _PT_PER_IN, size[1] - _FOLDS_AT_IN[1] * _PT_PER_IN
    frame = f"{_PT_PER_IN} 0 0 {-_PT_PER_IN} {left:.3f} {top:.3f} cm"
    return _pdf(["\n".join([frame, *_page(sheet)]) for sheet in range(SHEETS)], size)


def _page(sheet: int) -> list[str]:
    first = sheet * MARKERS_PER_SHEET
    drawing = [_marker(marker_id) for marker_id in range(first, first + MARKERS_PER_SHEET)]
    if sheet < CORNER_SHEETS:
        drawing += ["0.008 w 0 9.4 m 0 -0.5 l -0.5 0 m 7 0 l S", _text(0.1, -0.1, 0.11, "fold or cut here")]
        title = f"{sheet + 1}: {_CORNER_NAMES[sheet]} corner"
        lines = [
            "Fold the paper back along the two long lines, or cut along them.",
            f"Lay it flat on the mat's {_CORNER_NAMES[sheet]} corner, as the camera shows it,",
            "turned so that both folds lie exactly on the mat's edges.",
        ]
    else:
        title, lines = f"{sheet + 1}: middle", ["Lay it flat near the middle of the mat, any way round."]
    drawing.append(_text(0.5, 7.3, 0.35, title))
    drawing += [_text(0.5, 7.65 + 0.22 * row, 0.15, line) for row, line in enumerate(lines)]
    return [*drawing, *_ruler(), _text(0.5, 9.35, 0.13, "Tapeless marker sheet. Print at 100%, and check the ruler.")]


def _marker(marker_id: int) -> str:
    cells = cv2.aruco.generateImageMarker(cv2.aruco.getPredefinedDictionary(DICTIONARY), marker_id, _CELLS)
    (left, top), side = marker_corners_in(marker_id)[0], MARKER_IN / _CELLS
    # One path, so that no hairline shows between neighbouring cells.
    squares = [
        f"{left + x * side:.4f} {top + y * side:.4f} {side:.4f} {side:.4f} re" for y, x in np.argwhere(cells == 0)
    ]
    return " ".join([*squares, "f"])


def _ruler() -> list[str]:
    y = _RULER_AT_IN
    drawing = [f"0.008 w 0.5 {y} m 6.5 {y} l"]
    drawing += [f"{0.5 + inch} {y} m {0.5 + inch} {y - 0.12:.2f} l" for inch in range(7)]
    drawing += [f"{0.5 + cm / 2.54:.4f} {y} m {0.5 + cm / 2.54:.4f} {y + 0.1:.2f} l" for cm in range(16)]
    return [*drawing, "S", _text(6.35, y - 0.17, 0.12, "6 in"), _text(6.2, y + 0.26, 0.12, "15 cm")]


def _text(x_in: float, y_in: float, size_in: float, words: str) -> str:
    return f"BT /Sans 1 Tf {size_in} 0 0 {-size_in} {x_in:.3f} {y_in:.3f} Tm ({words}) Tj ET"


def _pdf(pages: list[str], size_pt: tuple[float, float]) -> bytes:
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /ViewerPreferences << /PrintScaling /None /Duplex /Simplex >> >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {size_pt[0]} {size_pt[1]}] "
            f"/Resources << /Font << /Sans 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(page)} >>\nstream\n{page}\nendstream",
        ]
    body, index = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010d} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + index + trailer).encode("ascii")
