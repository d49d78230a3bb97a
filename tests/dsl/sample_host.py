"""A small environment, so that the front end is tested without a host."""

from dataclasses import replace

from jostle_dsl import tree
from jostle_dsl.environment import Environment, Field, Parameter, Record, Signature, UseError
from jostle_dsl.front import analyse

KEYS = ("space", "a", "left_shift")


def signature(name, *parameters, **options):
    """Parameters are written `name:type`, or `[name:type]` if optional."""
    listed = [Parameter(*text.strip("[]").split(":"), text[0] == "[") for text in parameters]
    return Signature(name, listed, **options)


def key_name(spelling):
    return next((key for key in KEYS if key.replace("_", "") == spelling.lower()), None)


ENVIRONMENT = Environment(
    builtins=[
        signature("apply_impulse", "node:node", "v:vec", "[at:point]", aliases=["impulse"]),
        signature("apply_torque", "node:node", "v:angle"),
        signature("set_thrust", "node:node", "throttle:number"),
        signature("set_joint_motor", "node:node", "speed:number?"),
        signature("velocity", "node:node", returns="vec"),
        signature("explode", "point:point", "radius:number", "strength:number", "[opts:options]"),
        signature(
            "raycast", "from:point", "way:vec", "max:number", "[opts:options]", returns="hit?"
        ),
        signature("find", "name:string", returns="node?"),
        signature("count", "tag:string", returns="number"),
        signature("log", "values:any", variadic=True, aliases=["print"]),
        signature("emit", "name:string", "[data:any]", "[to:node]"),
        signature("destroy", "node:node"),
        signature("tween", "seconds:number", "fn:function", lua_only=True),
        signature("input.key", "key:string", returns="bool", aliases=["input.down"]),
        signature("draw.line", "a:point", "b:point", "[color:color]", "[opts:options]"),
        signature("award", "points:number", returns="number", trusted=False),
    ],
    records={
        "node": Record(
            [
                Field("id", "number", writable=False),
                Field("name", "string"),
                Field("position", "vec", aliases=["pos"]),
                Field("rotation", "angle"),
                Field("up", "vec", writable=False),
                Field("body", "body", optional=True),
            ],
            [signature("has_tag", "tag:string", returns="bool")],
        ),
        "hit": Record([Field("node", "node"), Field("normal", "vec", writable=False)]),
        "body": Record([Field("mass", "number"), Field("gravity_scale", "number")]),
        "camera": Record([Field("height", "number")]),
    },
    objects={"camera": "camera"},
    hints={"body.friction": "collider.friction"},
    key_name=key_name,
    key_names=KEYS,
)


def check(source, modules=None, **options):
    files = {"main.behavior": source, **(modules or {})}

    def resolve_use(path, importer):
        for name in (f"{path}.behavior", f"{path}.lua"):
            if name in files:
                return name, files[name]
        raise UseError(f"there is no module {path}")

    environment = replace(ENVIRONMENT, resolve_use=resolve_use, **options)
    return analyse(source, "main.behavior", environment)


def errors(analysis):
    return [each for each in analysis.diagnostics if each.severity == "error"]


def on_start(*lines):
    return "\n".join(["on start", *(f"  {line}" for line in lines), "end"])


def nodes(analysis, kind):
    return [node for node in tree.walk(analysis.tree) if isinstance(node, kind)]
