import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.data.examples import example
from model.limits import InputError
from model.maths import metrics
from model.scene import Scene
from model.teaching.lessons.facts import FACTS, value_of, written
from model.teaching.lessons.reading import built_in_files, find_lesson
from model.timeline import Timeline

MANUAL = (Path(__file__).resolve().parent.parent / "docs" / "writing-lessons.md").read_text(encoding="utf-8")
SAMPLE = re.search(r"```toml\n(.*?)\n```", MANUAL, re.DOTALL)[1]


def read(folder, text, encoding="utf-8"):
    (folder / "mine.toml").write_text(text, encoding=encoding)
    return find_lesson(str(folder / "mine.toml"))


def test_there_is_a_lesson_for_each_topic():
    assert len(built_in_files()) == 14
    assert all(len(find_lesson(str(path)).pages) >= 4 for path in built_in_files())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_manuals_sample_is_a_lesson(tmp_path, encoding):
    first, second = read(tmp_path, SAMPLE, encoding).pages
    assert second.setup == first.setup and second.task.answer == 2


def test_the_manual_lists_every_fact():
    keys = {metric.key for metric in metrics.REGRESSION + metrics.CLASSIFICATION} | {"w", "b", "equation"}
    plain = {name for name in FACTS if name.removeprefix("best_").removeprefix("test_") not in keys}
    assert all(f"`{name}`" in MANUAL for name in plain | keys)


def test_a_lesson_finds_its_data_beside_it(tmp_path):
    (tmp_path / "our class.csv").write_text("x,y\n1,2\n2,5\n3,5\n")
    lesson = read(tmp_path, SAMPLE.replace("--example house", "'our class.csv'"))
    assert len(lesson.pages[0].setup.experiment(lesson.folder).table) == 3


@pytest.mark.parametrize(
    ("right", "wrong", "place"),
    [
        ('title = "Too slow"', 'title = "Too slow', "line 4"),
        ('hint = "Make', 'hnit = "Make', "page 2: question: “hnit”"),
        ('"contour"', '"contours"', "page 1: show"),
        ("{best_cost}", "{best_cots}", "page 1: text"),
        ("converged_at < 20", "converged_at is 20", "page 1: goal: check"),
        ("--alpha 0.01", "--alpha fast", "page 1: setup"),
        ("--alpha 0.8", "--degree 40", "page 1: goal: solution"),
        ("--example house", "missing.csv", "page 1: setup"),
        ("answer = 2", "answer = 4", "page 2: question: answer"),
        (r"'1 - \alpha \lambda'", r"'\frac{1'", "page 2: line: formula"),
    ],
)
def test_a_fault_is_refused_with_its_place(tmp_path, right, wrong, place):
    assert right in SAMPLE
    with pytest.raises(InputError, match=f"^mine.toml: .*{place}"):
        read(tmp_path, SAMPLE.replace(right, wrong))


VALUES = [
    "1",
    "-1",
    "nan",
    "true",
    "[]",
    "[1]",
    "[[]]",
    "{}",
    "[{}]",
    '""',
    '"$^$"',
    '"{"',
    '"end"',
    "{ options = 3 }",
    "2020-01-01",
]


@settings(max_examples=250, deadline=None, derandomize=True, database=None)
@given(line=st.integers(0, SAMPLE.count("\n")), value=st.sampled_from(VALUES) | st.text(max_size=8).map(repr))
def test_any_damage_gives_a_lesson_or_a_clear_refusal(tmp_path_factory, line, value):
    lines = SAMPLE.splitlines()
    lines[line] = f"{lines[line].partition(' = ')[0]} = {value}" if " = " in lines[line] else ""
    try:
        assert read(tmp_path_factory.getbasetemp(), "\n".join(lines)).pages
    except InputError as error:
        assert str(error).startswith("mine.toml: ")


@pytest.mark.parametrize("name", ["blank", "blank-classes", "bowl", "two-dips", "measurements", "exam", "collinear"])
def test_a_fact_that_does_not_apply_has_no_value(name):
    scene = Scene(Timeline.of(example(name))).at(0)
    shown = {fact: written(value_of(fact, scene)) for fact in FACTS}
    assert (shown["cost"] == "—") == name.startswith("blank")
    assert (shown["mean_y"] == "—") == (name.startswith("blank") or not scene.experiment.has_data)
