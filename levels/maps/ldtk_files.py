"""LDtk's files, as far as we read them. What LDtk 0.9 did not yet write has a default."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from levels.errors import InputError
from levels.maps.rules import FARTHEST
from levels.yaml_file import checked

SAVE_AGAIN = "Save it again in LDtk."

Whole = Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)]
Count = Annotated[int, Field(ge=0, le=FARTHEST)]
Size = Annotated[int, Field(ge=1, le=FARTHEST)]
Length = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]


class Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, defer_build=True)


Kind = TypeVar("Kind", bound=Part)


class Value(Part):
    value: int
    identifier: str | None = None
    group_uid: int | None = None


class ValueGroup(Part):
    uid: int
    identifier: str | None = None


class LayerKind(Part):
    uid: int
    int_grid_values: list[Value] = []
    int_grid_values_groups: list[ValueGroup] = []
    parallax_factor_x: float = 0
    parallax_factor_y: float = 0
    tile_pivot_x: Length = 0
    tile_pivot_y: Length = 0


class FieldKind(Part):
    uid: int
    editor_display_mode: str = ""


class EntityKind(Part):
    uid: int
    resizable_x: bool = False
    resizable_y: bool = False
    tile_render_mode: str = "FitInside"
    tile_opacity: float = 1
    nine_slice_borders: list[Count] = []  # top, right, bottom, left
    field_defs: list[FieldKind] = []


class Tag(Part):
    enum_value_id: str
    tile_ids: set[int]


class TileData(Part):
    tile_id: int
    data: str


class Tileset(Part):
    uid: int
    identifier: str
    rel_path: str | None = None
    tile_grid_size: Size
    enum_tags: list[Tag] = []
    custom_data: list[TileData] = []


class Definitions(Part):
    layers: list[LayerKind] = []
    entities: list[EntityKind] = []
    tilesets: list[Tileset] = []


class FieldValue(Part):
    identifier: str = Field(alias="__identifier")
    type: str = Field("", alias="__type")
    value: Any = Field(None, alias="__value")
    def_uid: int | None = None


class GridPoint(Part):
    cx: Whole
    cy: Whole


class BackgroundPlace(Part):
    top_left_px: tuple[Length, Length]
    scale: tuple[Length, Length]
    crop_rect: tuple[Length, Length, Length, Length]  # x, y, width and height


class Listed(Part):
    """A level as its project lists it."""

    identifier: str
    iid: str = ""
    px_wid: Count
    px_hei: Count
    world_x: Whole = -1
    world_y: Whole = -1
    world_depth: Whole = 0
    colour: str | None = Field(None, alias="__bgColor")
    background: BackgroundPlace | None = Field(None, alias="__bgPos")
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    bg_pivot_x: Length = 0.5
    bg_pivot_y: Length = 0.5
    field_instances: list[FieldValue] = []
    external_rel_path: str | None = None
    layer_instances: Any = None  # checked when the level is read


class World(Part):
    identifier: str = ""
    iid: str = ""
    world_layout: str | None = None
    levels: list[Listed] = []


class Project(World):
    default_grid_size: Size = 16
    defs: Definitions
    worlds: list[World] = []


class TileRectangle(Part):
    tileset_uid: int
    x: Whole
    y: Whole
    w: Count
    h: Count

    @model_validator(mode="before")
    @classmethod
    def _with_named_sides(cls, data: Any) -> Any:
        """LDtk 0.9 wrote them as one list."""
        is_old = isinstance(data, dict) and isinstance(data.get("srcRect"), list)
        return data | dict(zip("xywh", data["srcRect"], strict=False)) if is_old else data


class Entity(Part):
    identifier: str = Field(alias="__identifier")
    pivot: tuple[float, float] = Field(alias="__pivot")
    tags: list[str] = Field(default_factory=list, alias="__tags")
    tile: TileRectangle | None = Field(None, alias="__tile")
    def_uid: int | None = None
    px: tuple[Whole, Whole]
    width: Count
    height: Count
    field_instances: list[FieldValue] = Field(default_factory=list)


class Layer(Part):
    identifier: str = Field(alias="__identifier")
    type: str = Field(alias="__type")
    columns: Count = Field(alias="__cWid")
    rows: Count = Field(alias="__cHei")
    grid: Size = Field(alias="__gridSize")
    left: Whole = Field(0, alias="__pxTotalOffsetX")
    top: Whole = Field(0, alias="__pxTotalOffsetY")
    opacity: float = Field(1, alias="__opacity")
    visible: bool = True
    tileset: int | None = Field(None, alias="__tilesetDefUid")
    layer_def_uid: int
    int_grid_csv: list[Count] = []
    grid_tiles: list[Any] = []  # too many for a model each
    auto_layer_tiles: list[Any] = []
    entity_instances: list[Entity] = []


class Level(Part):
    layer_instances: list[Layer]


Defined = TypeVar("Defined", LayerKind, EntityKind, FieldKind, Tileset, ValueGroup)


def read(kind: type[Kind], data: Any, path: Path) -> Kind:
    try:
        return checked(kind, data, path)
    except InputError as error:
        raise InputError(f"this is not as LDtk 1 saves it: {error.problem}", SAVE_AGAIN, path) from error


def by_uid(kinds: Iterable[Defined], uid: int | None) -> Defined | None:
    return next((it for it in kinds if it.uid == uid), None)
