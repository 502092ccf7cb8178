"""The mats that have been calibrated from a photograph. A later photograph is placed by their pattern."""

from calibration import Calibration
from calibration.relocation import MatMap
from service.storage.library import Library
from vision.params import LONGEST_SNAP_PX
from vision.pictures import Picture, decode_picture, no_longer_than

MOST_KEPT = 4  # a photograph of a new mat is tried against each


class Mats:
    """Each is known by the identity of its photograph, which is its calibration's `camera_id` too."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._built: tuple[Calibration, MatMap] | None = None

    def identities(self) -> list[str]:
        """The last used comes first."""
        return list((self._library.get("settings", "mats") or {}).get("photos", []))

    def has_picture(self, identity: str) -> bool:
        return self._library.get("pictures", identity) is not None

    def put_first(self, identity: str) -> None:
        if (known := self.identities())[:1] == [identity]:
            return
        known = [identity, *(each for each in known if each != identity)]
        self._library.put("settings", "mats", {"version": 1, "photos": known[:MOST_KEPT]})
        for forgotten in known[MOST_KEPT:]:
            self._library.put("pictures", forgotten, None)

    def locate(self, photograph: Picture, calibrated: Calibration) -> Calibration:
        """Where it was taken from. This is slow, and raises CalibrationError if it is blurred or of another mat."""
        if not (built := self._built) or built[0] != calibrated:
            picture = decode_picture(self._library.get("pictures", calibrated.camera_id or "") or b"")
            built = self._built = calibrated, MatMap(calibrated, no_longer_than(picture, LONGEST_SNAP_PX))
        pose = built[1].locate(no_longer_than(photograph, LONGEST_SNAP_PX))
        return pose.for_picture(photograph).tied_to(calibrated.camera_id)
