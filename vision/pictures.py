"""The one loader of still pictures: reads bytes, checks the size before decoding, and applies EXIF rotation once."""

import io
import struct
import warnings
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.images import shrunk
from calibration.messages import Message
from vision import jpeg
from vision.errors import VisionError

if TYPE_CHECKING:
    from PIL import Image

Picture = NDArray[np.uint8]  # (height, width, 3), BGR

MOST_PIXELS = 120_000_000  # above a phone's 108 megapixel mode
LONGEST_SIDE_PX = 32_000  # OpenCV cannot remap more
SHORTEST_SIDE_PX = 16
LARGEST_FILE_BYTES = 400_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF", "HEIF", "PPM")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"hevx", b"heim", b"heis", b"mif1", b"msf1")
_SIGNATURES = (jpeg.START, b"\x89PNG", b"BM", b"II*\0", b"MM\0*", b"GIF8", b"P5", b"P6")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error)
_FILLER_GREY = 128
# The width of the 35 mm film that a focal length is quoted for, by shape. At 16:9 makers differ, and this is between.
_FILM_MM = {4 / 3: 34.6, 3 / 2: 36.0, 16 / 9: 36.0}
_WRITABLE = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")

# Pillow warns of odd metadata and of sizes that we check ourselves. Catching that per call is not thread-safe.
warnings.filterwarnings("ignore", module=r"PIL\.")


def read_picture(path: str | PathLike[str]) -> Picture:
    try:
        with Path(path).open("rb") as file:
            if Path(path).stat().st_size > LARGEST_FILE_BYTES:
                raise VisionError(
                    "{path} is too large for a picture: the limit is {most} MB",
                    "{path} est trop lourd pour une image : la limite est de {most} Mo",
                    path=path,
                    most=LARGEST_FILE_BYTES // 10**6,
                )
            data = file.read(LARGEST_FILE_BYTES)
    except OSError as error:
        raise VisionError(
            "cannot read the picture {path}: {why}",
            "impossible de lire l'image {path} ({why})",
            path=path,
            why=error.strerror,
        ) from error
    return decode_picture(data, str(path))


def decode_picture(data: bytes, name: str = Message("the picture", "l'image")) -> Picture:
    """Decode by content, whatever the name says. A truncated file is refused, not filled in with grey."""
    from PIL import Image, UnidentifiedImageError

    if not data:
        raise VisionError("{name} is empty", "{name} est vide", name=name)
    try:
        return _whole_jpeg(data, name) if data.startswith(jpeg.START) else _decoded(data, name)
    except VisionError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_large(name) from error
    except UnidentifiedImageError as error:
        raise VisionError(_what_it_is(name, data)) from error
    except _DAMAGE as error:
        raise VisionError(
            "{name} is damaged or cut short ({error})",
            "{name} : fichier abîmé ou tronqué ({error})",
            name=name,
            error=error,
        ) from error


def _decoded(data: bytes, name: str) -> Picture:
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(data), formats=_formats(data)) as image:
        check_size(*image.size, name)
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return _bgr(image)


def _whole_jpeg(data: bytes, name: str) -> Picture:
    """The decoder fills in silently what a file lacks. Nothing is lacking if more data would change no pixel."""
    scans = data[: jpeg.end_of_scans(data)].rstrip(b"\xff")  # a marker may have any number of these
    picture = _decoded(scans + jpeg.END, name)
    grey_corner = (picture[[0, 0, -1, -1], [0, -1, 0, -1]] == _FILLER_GREY).all(axis=1).any()
    doubtful = grey_corner or jpeg.PROGRESSIVE in scans or not data.startswith(jpeg.END, len(scans))
    if doubtful and not np.array_equal(picture, _decoded(scans + bytes(range(128, 255)) + jpeg.END, name)):
        raise VisionError("{name} is cut short", "{name} : fichier tronqué", name=name)
    return picture


def exif_focal_px(data: bytes) -> float | None:
    """A photo's focal length, to a few percent. None if it is not stated, or a crop or digital zoom may belie it."""
    from PIL import ExifTags, Image

    try:
        with Image.open(io.BytesIO(data), formats=_formats(data)) as image:
            tags, (short, long) = image.getexif().get_ifd(ExifTags.IFD.Exif), sorted(image.size)
        focal_mm = float(tags.get(ExifTags.Base.FocalLengthIn35mmFilm, 0))
        zoom = float(tags.get(ExifTags.Base.DigitalZoomRatio, 1))
    except (*_DAMAGE, TypeError):
        return None
    film_mm = next((width for shape, width in _FILM_MM.items() if abs(long / short / shape - 1) < 0.01), None)
    # Some phones count their digital zoom in the focal length, and some do not.
    return long * focal_mm / film_mm if film_mm and 10 <= focal_mm <= 300 and not zoom > 1.05 else None


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MOST_PIXELS or max(width, height) > LONGEST_SIDE_PX:
        raise _too_large(f"{name} ({width}x{height})")
    if min(width, height) < SHORTEST_SIDE_PX:
        raise VisionError(
            "{name} is only {width}x{height} pixels, too small to show a table",
            "{name} ne fait que {width}x{height} pixels, trop peu pour montrer une table",
            name=name,
            width=width,
            height=height,
        )


def no_longer_than(picture: Picture, side_px: int) -> Picture:
    return shrunk(picture, excess) if (excess := max(picture.shape) / side_px) > 1 else picture


def encode_picture(picture: Picture, suffix: str = ".jpg", quality: int = 92) -> bytes:
    if suffix.lower() not in _WRITABLE:
        raise VisionError(f'cannot write a picture as "{suffix}": end its name with one of {", ".join(_WRITABLE)}')
    options = [cv2.IMWRITE_JPEG_QUALITY, quality] if suffix.lower() in (".jpg", ".jpeg") else []
    done, data = cv2.imencode(suffix.lower(), picture, options)
    if not done:
        raise VisionError(f"this picture cannot be written as {suffix}")
    return data.tobytes()


def write_picture(path: str | PathLike[str], picture: Picture) -> None:
    data = encode_picture(picture, Path(path).suffix)
    try:
        Path(path).write_bytes(data)  # cv2.imwrite fails on accented paths on Windows
    except OSError as error:
        raise VisionError(f"cannot write the picture {path}: {error.strerror}") from error


def looks_like_picture(path: Path) -> bool:
    """Whether a file is meant as a still picture rather than a video, going by its content."""
    try:
        with path.open("rb") as file:
            start = file.read(12)
    except OSError as error:
        raise VisionError(
            "cannot read {path}: {why}", "impossible de lire {path} ({why})", path=path, why=error.strerror
        ) from error
    if path.suffix.lower() in (".mjpg", ".mjpeg"):  # starts just as a JPEG does
        return False
    return start.startswith(_SIGNATURES) or start[8:12] in (b"WEBP", b"avif", *_HEIC_BRANDS)


def _formats(data: bytes) -> tuple[str, ...]:
    """Only formats that cameras and editors save: Pillow would hand some others to outside programs."""
    from PIL import Image

    if data.startswith((jpeg.START, b"\x89PNG")):
        Image.preinit()
        return _FORMATS[:2]  # spares loading every other plug-in
    Image.init()
    if data[8:12] in _HEIC_BRANDS:
        from pi_heif import register_heif_opener

        register_heif_opener()  # it turns the picture as the file says, and resets EXIF's copy of that turn
    return tuple(name for name in _FORMATS if name in Image.OPEN)


def _bgr(image: "Image.Image") -> Picture:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion would clip to white
        grey = (np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8)
        return np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), dtype=np.uint8)
    rgb = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), dtype=np.uint8)


def _too_large(name: str) -> VisionError:
    return VisionError(
        "{name} is too large: the limit is {amount} megapixels and {longest_side} pixels a side",
        "{name} dépasse la limite de {amount} mégapixels et de {longest_side} pixels de côté",
        name=name,
        amount=MOST_PIXELS // 10**6,
        longest_side=LONGEST_SIDE_PX,
    )


def _what_it_is(name: str, data: bytes) -> str:
    is_movie = data[4:8] == b"ftyp" and data[8:12] not in (b"avif", *_HEIC_BRANDS)
    if is_movie or data[8:12] == b"AVI " or data.startswith(b"\x1a\x45\xdf\xa3"):
        return Message("{name} is a video, not a picture", "{name} est une vidéo, pas une image", name=name)
    return Message(
        "{name} is not a picture, or is damaged: JPEG, HEIC, PNG, WebP, BMP and TIFF can be read",
        "{name} n'est pas une image, ou le fichier est abîmé : Tapeless lit JPEG, HEIC, PNG, WebP, BMP et TIFF",
        name=name,
    )
