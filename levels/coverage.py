"""The levels that lie in a folder or a project and are not played with it."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from levels.discovery import possible_levels
from levels.errors import InputError
from levels.maps.addresses import file_of, has_levels
from levels.maps.reading import parts_of
from levels.peak.config import PeakProject, configs_at
from levels.project import Project, is_project_file, levels_in, project_file_in


def _projects_at(path: Path) -> list[Project]:
    if configs := configs_at(path):
        return [PeakProject.read(config) for config in configs]
    folder = path.parent if is_project_file(path) else path
    return [Project.load(folder)] if folder.is_dir() and project_file_in(folder) else []


def _files_around(path: Path, projects: list[Project]) -> Iterator[Path]:
    if has_levels(path):
        yield path
    for root in dict.fromkeys([*([path] if path.is_dir() else []), *(it.folder for it in projects if it.is_ours)]):
        yield from possible_levels(root)
    listed = [file_of(project.path_of(entry)) for project in projects for entry in project.entries]
    yield from listed
    for folder in dict.fromkeys(it.parent for it in listed):
        yield from possible_levels(folder, is_deep=False)


def _levels_in(file: Path) -> list[Path]:
    with suppress(InputError):  # a damaged map is named whole
        return levels_in(file)
    return [file]


def left_out(path: Path, played: Collection[Path]) -> dict[Path, str]:
    """Why each is left out. One level that is named alone leaves out none."""
    projects, reasons = _projects_at(path), {}
    seen = {it.resolve() for it in played}
    seen |= parts_of([*played, *(it.path_of(entry) for it in projects for entry in it.entries)])
    disabled = {it.path_of(entry).resolve() for it in projects for entry in it.entries if not entry.enabled}
    for file in dict.fromkeys(it.resolve() if has_levels(it) else it for it in _files_around(path, projects)):
        for level in _levels_in(file):
            if (real := level.resolve()) not in seen:
                seen.add(real)
                is_disabled = not disabled.isdisjoint([real, file_of(real)])
                usual = "it is not among the project's levels" if projects else "it is not among this path's levels"
                reasons[level] = "it is disabled" if is_disabled else usual
    return reasons
