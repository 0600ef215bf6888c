"""Converts between Mechanical's .NET objects and the JSON of `gusset_model::Value`."""

import functools
import math

# Without it, IronPython hides GetType and ToString on enums, arrays and .NET integers.
import clr  # type: ignore[import-untyped, import-not-found, unused-ignore]  # noqa: F401

from .text import TEXT_TYPES, Refusal, as_text

MYPY = False
if MYPY:
    from typing import Any

ENTITY = "GeoEntity"
PLAIN = ("bool", "int", "number", "quantity", "enum")
NET_INTEGERS = ("Byte", "SByte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64")
NET_KINDS = dict.fromkeys(NET_INTEGERS, "int")
NET_KINDS.update(Single="number", Double="number", Decimal="number")
# A unit system was an enum, and is now a class that prints like one.
NET_KINDS.update(Quantity="quantity", Vector3D="vector", MechanicalUnitSystem="enum")


class Globals(object):
    """What the bridge takes from the script's globals. Paths that start from null start here."""

    ExtAPI = Ansys = Quantity = None  # type: Any
    scope = {}  # type: dict[str, Any]
    enum_namespaces = {}  # type: dict[str, str]

    @property
    def DataModel(self):
        # type: () -> Any
        return self.ExtAPI.DataModel

    @property
    def Model(self):
        # type: () -> Any
        """Opening a project replaces the model."""
        return self.DataModel.Project.Model


API = Globals()


class Item(object):
    """Whatever a member gives. `kind` is a value's tag, or for a part its type in the table."""

    def __init__(self, kind, raw, is_part=False):
        # type: (str, Any, bool) -> None
        self.kind, self.held, self.is_part = kind, raw, is_part

    @property
    def raw(self):
        # type: () -> Any
        return self.held


class Reference(Item):
    """An id that is looked up when it is used, so that an unknown one spoils only its own row."""

    @property
    def raw(self):
        # type: () -> Any
        return MAKERS[self.kind](self.held)


def to_item(raw, declared=None):
    # type: (Any, str | None) -> Item
    """`declared` is the member table's type for what has no class name that we rely on."""
    if raw is None:
        return Item("null", None)
    kind = None if declared else data_kind(raw)
    if kind:
        return Item(kind, raw)
    if declared != "Tree" and hasattr(raw, "__iter__"):
        return Item("list", [to_item(each, declared) for each in raw])
    if declared == ENTITY:
        return Item("entity", raw)
    return Item(declared or "foreign " + raw.GetType().Name, raw, is_part=True)


def data_kind(raw):
    # type: (Any) -> str | None
    if isinstance(raw, bool):
        return "bool"
    if isinstance(raw, float):
        return "number"
    if isinstance(raw, TEXT_TYPES):
        return "text"
    if isinstance(raw, (int, type(2**64))):
        return "int"
    if isinstance(raw, (list, tuple)):
        return None
    net_type = raw.GetType()
    if net_type.IsEnum:
        return "enum"
    if net_type.Name in NET_KINDS:
        return NET_KINDS[net_type.Name]
    # A named selection has both.
    if hasattr(raw, "ObjectId"):
        return "object"
    return "selection" if hasattr(raw, "SelectionType") else None


def to_wire(item, unit=None):
    # type: (Item, str | None) -> Any
    kind, raw = item.kind, item.held
    if isinstance(item, Reference):
        return {kind: raw}
    if item.is_part:
        raise Refusal("a " + kind + " is not data: read its members")
    if kind == "null":
        return "null"
    if kind == "list":
        return {"list": [to_wire(each, unit) for each in raw]}
    if kind == "quantity":
        converted = raw if unit in (None, raw.Unit) else raw.ConvertUnit(unit)
        return {kind: {"value": finite(converted.Value), "unit": unit or raw.Unit}}
    return {kind: PAYLOADS[kind](raw)}


def finite(raw):
    # type: (Any) -> float
    number = float(raw)
    if math.isinf(number) or math.isnan(number):
        raise Refusal("Mechanical gives " + repr(number) + ", which is not a finite number")
    return number


def geometry_ids(selection):
    # type: (Any) -> list[int]
    kind = selection.SelectionType.ToString()
    # The ids of any other kind are those of nodes, elements or tree objects.
    if kind != "GeometryEntities":
        raise Refusal("it is not made of geometry, but of " + kind)
    return [int(each) for each in selection.Ids or ()]


PAYLOADS = {
    "bool": bool,
    "int": int,
    "number": finite,
    "text": as_text,
    "enum": lambda raw: [raw.GetType().Name, raw.ToString()],
    "vector": lambda raw: [finite(raw[axis]) for axis in range(3)],
    "object": lambda raw: int(raw.ObjectId),
    "entity": lambda raw: int(raw.Id),
    "selection": geometry_ids,
}  # type: dict[str, Any]


def untag(wire):
    # type: (Any) -> tuple[str, Any]
    """The variant and the content of a Rust enum."""
    return next(iter(wire.items())) if isinstance(wire, dict) else (wire, None)


def wire_item(wire):
    # type: (Any) -> Item
    kind, payload = untag(wire)
    if kind == "list":
        return Item(kind, [wire_item(each) for each in payload])
    if kind in ("object", "entity"):
        return Reference(kind, payload)
    return Item(kind, from_wire(wire))


def from_wire(wire, current=None):
    # type: (Any, Item | None) -> Any
    """`current` is the value that this one replaces."""
    kind, payload = untag(wire)
    if kind in ("null", "bool", "int", "text", "path"):
        return payload
    if kind == "enum":
        return enum_member(payload[0], payload[1], current)
    if kind not in MAKERS:
        raise Refusal("a value of kind " + kind + " cannot be given to Mechanical")
    return MAKERS[kind](payload)


def ansys_name(dotted):
    # type: (str) -> Any
    return functools.reduce(getattr, dotted.split(".")[1:], API.Ansys)


def enum_member(kind, name, current=None):
    # type: (str, str, Item | None) -> Any
    if current and current.kind == "enum" and current.raw.GetType().Name == kind:
        owner = type(current.raw)
    elif kind in API.enum_namespaces:
        owner = ansys_name(API.enum_namespaces[kind] + "." + kind)
    else:
        raise Refusal("this member does not take a " + kind)
    member = getattr(owner, name, None)
    if not isinstance(member, owner):
        raise Refusal(kind + " has no value " + name)
    return member


def tree_object(object_id):
    # type: (int) -> Any
    found = API.DataModel.GetObjectById(object_id)
    if found is None:
        raise Refusal("no tree object has the id " + str(object_id))
    return found


def geo_entity(entity_id):
    # type: (int) -> Any
    found = API.DataModel.GeoData.GeoEntityById(entity_id)
    if found is None:
        raise Refusal("no body, face, edge or vertex has the id " + str(entity_id))
    return found


def make_selection(ids):
    # type: (list[int]) -> Any
    kind = API.Ansys.ACT.Interfaces.Common.SelectionTypeEnum.GeometryEntities
    selection = API.ExtAPI.SelectionManager.CreateSelectionInfo(kind)
    selection.Ids = ids
    return selection


def make_import_preferences(options):
    # type: (dict[str, bool]) -> Any
    preferences = API.Ansys.ACT.Mechanical.Utilities.GeometryImportPreferences()
    kinds = API.Ansys.Mechanical.DataModel.Enums.GeometryImportPreference.AnalysisType
    preferences.AnalysisType = kinds.Type2D if options["two_d"] else kinds.Type3D
    preferences.ProcessNamedSelections = True
    # Only the names that start with the key are imported.
    preferences.NamedSelectionKey = ""
    return preferences


MAKERS = {
    "number": float,
    "quantity": lambda quantity: API.Quantity(float(quantity["value"]), quantity["unit"]),
    "vector": lambda xyz: API.Ansys.ACT.Math.Vector3D(*map(float, xyz)),
    "list": lambda items: [from_wire(each) for each in items],
    "object": tree_object,
    "entity": geo_entity,
    "selection": make_selection,
    "import_preferences": make_import_preferences,
}  # type: dict[str, Any]


def record(**fields):
    # type: (Any) -> Any
    """Fields may be Python's own data, or already in their JSON form."""
    return {"record": {name: tagged(value) for name, value in fields.items()}}


def tagged(value):
    # type: (Any) -> Any
    if isinstance(value, list):
        return {"list": [tagged(each) for each in value]}
    return value if isinstance(value, dict) else to_wire(to_item(value))
