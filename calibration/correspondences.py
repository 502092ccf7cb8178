"""Point correspondences: the pixels at which known places on the table were seen."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Floats

FREE_IN = 10.0  # enough slack to be anywhere


@dataclass(frozen=True, eq=False)
class Correspondences:
    """A place may be uncertain: it is at `points_in + slack_basis_in @ slack`, where each slack is a unit normal."""

    pixels: Floats  # (N, 2)
    points_in: Floats  # (N, 2)
    slack_basis_in: Floats  # (N, 2, M)
    noise_px: Floats  # (N,)
    guessed: NDArray[np.bool_]  # (N,): the noise is only the usual one, and the fit estimates its real size

    @classmethod
    def of(
        cls,
        pixels: Floats,
        points_in: Floats,
        noise_px: float,
        slack_basis_in: Floats | None = None,
        *,
        guessed: bool = True,
    ) -> "Correspondences":
        count = len(pixels)
        slack_basis_in = np.zeros((count, 2, 0)) if slack_basis_in is None else slack_basis_in
        return cls(pixels, points_in, slack_basis_in, np.full(count, noise_px), np.full(count, guessed))

    def __len__(self) -> int:
        return len(self.pixels)

    def __add__(self, other: "Correspondences") -> "Correspondences":
        mine, theirs = self.slack_basis_in.shape[2], other.slack_basis_in.shape[2]
        return Correspondences(
            np.vstack([self.pixels, other.pixels]),
            np.vstack([self.points_in, other.points_in]),
            np.vstack(
                [
                    np.pad(self.slack_basis_in, ((0, 0), (0, 0), (0, theirs))),
                    np.pad(other.slack_basis_in, ((0, 0), (0, 0), (mine, 0))),
                ]
            ),
            np.append(self.noise_px, other.noise_px),
            np.append(self.guessed, other.guessed),
        )

    def with_slack(self, slack_basis_in: Floats) -> "Correspondences":
        return replace(self, slack_basis_in=np.dstack([self.slack_basis_in, slack_basis_in]))


def sliding(directions: Floats) -> Floats:
    """A slack basis that lets each point go anywhere along its own direction."""
    return np.asarray(FREE_IN * directions[:, :, None] * np.eye(len(directions))[:, None, :], dtype=np.float64)
