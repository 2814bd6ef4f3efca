"""Everything that is on screen at one instant. Panels draw this and nothing else."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from model.arrays import Floats
from model.comparing import run_names
from model.data.dataset import Dataset
from model.experiment import Experiment
from model.pictures.boxes import round_step
from model.problem import Problem, Regression
from model.timeline import Timeline
from model.track import Moment
from model.view import Pointer, View


@dataclass(frozen=True, eq=False)
class Scene:
    timeline: Timeline
    cursor: int = 0
    moments: dict[int, Moment] = field(default_factory=dict)  # by the run's colour
    view: View = field(default_factory=View)
    pointer: Pointer = field(default_factory=Pointer)
    furthest: int = 0  # the timeline is known up to here
    glide: float = 1.0  # how much of the latest jump has been animated
    opening: int = 0  # changes when something else is opened, which is when plots choose their axes afresh
    dragging: bool = False

    def shows_the_same_as(self, other: "Scene") -> bool:
        return all(getattr(self, part.name) == getattr(other, part.name) for part in fields(self))

    def at(self, cursor: int) -> "Scene":
        """The same scene at another iteration that has been computed."""
        return replace(self, cursor=cursor, moments=Scene.moments_at(self.timeline, cursor), glide=1.0)

    @staticmethod
    def moments_at(timeline: Timeline, cursor: int, earlier: dict[int, Moment] | None = None) -> dict[int, Moment]:
        """Moments that have not changed are kept, with all they have worked out."""
        moments = {}
        for colour, iteration in timeline.iterations(cursor).items():
            old, track = (earlier or {}).get(colour), timeline.tracks[colour]
            moments[colour] = (
                old if old and old.track is track and old.iteration == iteration else Moment(track, iteration)
            )
        return moments

    @property
    def experiment(self) -> Experiment:
        return self.timeline.experiment

    @property
    def dataset(self) -> Dataset | None:
        return self.timeline.dataset

    @property
    def problem(self) -> Problem | None:
        return self.timeline.problem

    @property
    def regression(self) -> Regression | None:
        return self.problem if isinstance(self.problem, Regression) else None

    @property
    def moment(self) -> Moment | None:
        """Of the selected run. None when there is nothing to descend."""
        return self.moments.get(self.experiment.run.colour)

    @property
    def back_to_front(self) -> list[tuple[int, Moment]]:
        """Each run's colour and moment, with the selected run last so that it is drawn on top."""
        return sorted(self.moments.items(), key=lambda item: item[1] is self.moment)

    @property
    def length(self) -> int:
        """Of the timeline. It grows in round steps, so that it seldom changes; once the end is seen, it ends there."""
        end = self.timeline.end
        return end if end and end == self.furthest else int(round_step(max(self.furthest + 1, 20)))

    @cached_property
    def run_names(self) -> dict[int, str]:
        return run_names(self.experiment)

    def run_title(self, run: int) -> str:
        """In text, with the number that its lines carry. Empty if it is the only run."""
        return f"{chr(ord('①') + run)} {self.run_names[run]}" if len(self.moments) > 1 else ""

    def shown_theta(self, moment: Moment) -> Floats:
        """θ as drawn: part of the way from the iteration before, while a jump is animated."""
        if self.glide >= 1 or not self.cursor:
            return moment.theta
        before = self.timeline.iterations(self.cursor - 1)[moment.track.run.colour]
        return moment.theta + (1 - self.glide) * (moment.track.history.thetas[before] - moment.theta)
