"""`demo`, `serve` and `hall`."""

import contextlib
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from service.cli.common import CommandError, Size, parse_size_px

if TYPE_CHECKING:
    from service.live.runtime import Runtime

commands = typer.Typer()

Port = Annotated[int | None, typer.Option(min=0, max=65535, help="Usually 8044; 0 takes any free port.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Don't open the page.")]
Lan = Annotated[bool, typer.Option("--lan", help="Let phones on this network join, with a QR code.")]
_BROKER = typer.Option(
    envvar="TAPELESS_BROKER",
    metavar="URL",
    help="The hall's MQTT broker: mqtt://HOST:PORT, or mqtts://USER:PASSWORD@HOST.",
)


@contextlib.contextmanager
def _until_stopped() -> Iterator[None]:
    """Being told to stop is the normal end, by Ctrl+C or by a service manager, and files are tidied either way."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        yield


@commands.command()
def demo(port: Port = None, no_browser: NoBrowser = False, lan: Lan = False) -> None:
    """Watch and measure a simulated game. It needs no camera, and saves nothing."""
    from service.server import run

    def prepare(runtime: "Runtime") -> None:
        from service.demo import start_demo

        print("Setting up the simulated table...", flush=True)
        start_demo(runtime)

    with _until_stopped(), tempfile.TemporaryDirectory(prefix="tapeless-demo-") as folder:
        run(Path(folder), port, lan, not no_browser, prepare)


@commands.command()
def serve(
    source: Annotated[
        str | None, typer.Option(help="A camera's number or name, an RTSP or MJPEG address, a video or a photo.")
    ] = None,
    size: Size = None,
    calibration: Annotated[Path | None, typer.Option(help="A file from `tapeless calibrate`.")] = None,
    data_dir: Annotated[Path | None, typer.Option(help="Where games are kept. Usually your data folder.")] = None,
    port: Port = None,
    no_browser: NoBrowser = False,
    lan: Lan = False,
    broker: Annotated[str | None, _BROKER] = None,
    table_name: Annotated[str | None, typer.Option(help="This table's name in the hall.")] = None,
) -> None:
    """Run the app. The last game and camera carry on where they were."""
    from service.hall.broker import parse_broker
    from service.hall.topics import LONGEST_NAME
    from service.server import run

    def prepare(runtime: "Runtime") -> None:
        from calibration import Calibration

        given = Calibration.load(calibration) if calibration else None
        if source is None:
            runtime.camera.resume()
        else:
            runtime.camera.connect(source)
        if size_px:
            runtime.camera.ask_for_size(size_px)
        if given:
            runtime.use_calibration_file(given)

    size_px = parse_size_px(size)
    if (broker is None) != (table_name is None):
        raise CommandError("--broker and --table-name go together: give both, or neither")
    name = " ".join((table_name or "").split())
    if broker is not None and not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise CommandError(f"--table-name must be 1 to {LONGEST_NAME} printable characters")
    in_hall = None if broker is None else (parse_broker(broker), name)
    with _until_stopped():
        run(_data_folder(data_dir), port, lan, not no_browser, prepare, in_hall)


@commands.command()
def hall(
    broker: Annotated[str, _BROKER],
    data_dir: Annotated[Path | None, typer.Option(help="Where results are kept. Give each event its own.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Usually 8060; 0 takes any free port.")] = None,
    no_browser: NoBrowser = False,
    lan: Lan = False,
) -> None:
    """Run the organiser's page for a hall of tables: scores, the round timer, calls for a judge, and results."""
    from service.hall.broker import parse_broker
    from service.server import run_hall

    with _until_stopped():
        # A folder of its own, since a table on this computer has its own devices.
        run_hall(_data_folder(data_dir) / "hall", port, lan, not no_browser, parse_broker(broker))


def _data_folder(given: Path | None) -> Path:
    from platformdirs import user_data_path

    folder = given.expanduser() if given else user_data_path("tapeless", appauthor=False)
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"--data-dir {folder} is a file, not a folder")
    return folder
