"""Opening files and streams with OpenCV's FFmpeg, silently."""

import ctypes
import os
import sys
import threading

import cv2

_OPTIONS, _LOG_LEVEL = "OPENCV_FFMPEG_CAPTURE_OPTIONS", "OPENCV_FFMPEG_LOGLEVEL"
_QUIET = "-8"


def _set_variable(name: str, value: str) -> None:
    os.environ[name] = value
    if sys.platform == "win32":  # there FFmpeg is a plug-in on an older C runtime, with its own copy of the environment
        ctypes.cdll.msvcrt._putenv_s(name.encode(), value.encode())


# FFmpeg's complaints can hold an address with its password, and OpenCV would print them into our JSON.
_set_variable(_LOG_LEVEL, os.environ.get(_LOG_LEVEL, _QUIET))
# Over UDP a lost packet smears the picture until the next key frame.
_set_variable(_OPTIONS, os.environ.get(_OPTIONS, "rtsp_transport;tcp"))
if "OPENCV_LOG_LEVEL" not in os.environ:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

_options_lock = threading.Lock()


def is_included() -> bool:
    """OpenCV's wheels for Intel Macs come without it."""
    return cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)


def open_file(path: str, threads: int, sparse: bool) -> cv2.VideoCapture:
    if not is_included():
        return cv2.VideoCapture(path, cv2.CAP_ANY)  # the system's own decoder, which takes no options
    with _options_lock:  # OpenCV takes FFmpeg's options only from the environment
        usual = os.environ.get(_OPTIONS, "")
        _set_variable(_OPTIONS, f"{usual}|avdiscard;{'nonref' if sparse else 'default'}".lstrip("|"))
        try:
            return cv2.VideoCapture(path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, threads])
        finally:
            _set_variable(_OPTIONS, usual)


def open_stream(url: str, timeout_s: float) -> cv2.VideoCapture:
    timeout_ms = round(1000 * timeout_s)
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, timeout_ms, cv2.CAP_PROP_READ_TIMEOUT_MSEC, timeout_ms]
    # Each decoding thread holds one frame back, so more of them would mean an older picture.
    return cv2.VideoCapture(url, cv2.CAP_FFMPEG, [*timeouts, cv2.CAP_PROP_N_THREADS, 2])
