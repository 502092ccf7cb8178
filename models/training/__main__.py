"""`python -m models.training`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import cv2
import typer
from rich.progress import track

from models.training.dice import read_dice
from models.training.generate import generate_scene, generate_squads, read_textures
from models.training.store import TrainingError

app = typer.Typer(
    help="Make Tapeless's networks.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
Scenes = Annotated[Path, typer.Option(help="The folder of generated scenes.")]
_SCENES = Path("data/scenes")


class Name(StrEnum):
    miniatures = "miniatures"
    terrain = "terrain"
    individuals = "individuals"


@app.command()
def generate(
    scenes: Scenes = _SCENES,
    count: Annotated[int, typer.Option(min=1, help="Each takes about a second and 4 MB.")] = 1800,
    first_seed: Annotated[int, typer.Option(min=0, max=1 << 32)] = 0,
    textures: Annotated[Path | None, typer.Option(help="A folder of photographs to print on some mats.")] = None,
    dice: Annotated[Path | None, typer.Option(help="A folder of photographs of dice, with YOLO labels.")] = None,
    squads: Annotated[bool, typer.Option(help="Scenes for the individuals network, in a folder of their own.")] = False,
) -> None:
    """Render training scenes. Those already in the folder are kept."""
    photos = read_textures(textures) if textures else []
    real_dice = read_dice(dice) if dice else []
    scenes.mkdir(parents=True, exist_ok=True)
    for seed in track(range(first_seed, first_seed + count), "Rendering"):
        if (scenes / f"{seed}.json").exists():
            continue
        if squads:
            generate_squads(seed, scenes, photos)
        else:
            generate_scene(seed, scenes, photos, real_dice)


@app.command()
def train(
    network: Name,
    checkpoint: Annotated[Path, typer.Argument(help="Saved every minute. If it exists, training carries on from it.")],
    steps: Annotated[int, typer.Option(min=1, help="In all, counting those that the checkpoint has had.")],
    scenes: Scenes = _SCENES,
    samples: Annotated[
        Path | None, typer.Option(help="Fine-tune the shipped weights on this folder of samples.")
    ] = None,
    from_shipped: Annotated[bool, typer.Option(help="Start from the shipped weights, with larger steps.")] = False,
    threads: Annotated[int, typer.Option(min=1)] = 1,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train a network, or fine-tune the shipped one on frames that players corrected."""
    if samples and network is not Name.miniatures:
        raise TrainingError(f"samples label miniatures, not {network}")
    import torch

    from models.training import train as training

    torch.set_num_threads(threads)
    training.train(network.value, scenes, checkpoint, steps, samples, seed, from_shipped)


@app.command()
def export(
    checkpoint: Path,
    folder: Annotated[Path, typer.Argument(help="Where to write the .onnx file, named for its network.")],
    scenes: Scenes = _SCENES,
    int8: Annotated[
        bool, typer.Option(help="8-bit weights are smaller and faster on a CPU; a GPU prefers floats.")
    ] = True,
    keep: Annotated[float, typer.Option(min=0, max=1, help="The share of the shipped weights to average in.")] = 0,
) -> None:
    """Write a checkpoint as the ONNX file that the detector runs."""
    from models.training import export as exporting

    print(f"Saved {exporting.export(checkpoint, scenes, folder, int8, keep)}")


if __name__ == "__main__":
    cv2.setNumThreads(1)  # the pictures are too small to share out
    try:
        app()
    except (TrainingError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except ModuleNotFoundError as error:
        print(f'{error.name} is missing. Install the training extra with: pip install ".[train]"', file=sys.stderr)
        sys.exit(2)
