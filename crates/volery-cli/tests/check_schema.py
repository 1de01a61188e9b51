"""Print as JSON the faults that a JSON Schema finds in each of a JSON list of scene texts."""

import json
import sys
from pathlib import Path

import tomllib
from jsonschema import Draft7Validator  # type: ignore[import-untyped]

schema, scenes = (
    json.loads(Path(name).read_text(encoding="utf-8")) for name in sys.argv[1:]
)
Draft7Validator.check_schema(schema)
validator = Draft7Validator(schema)
faults = [
    [
        f"{'.'.join(map(str, error.absolute_path))}: {error.message}"
        for error in validator.iter_errors(tomllib.loads(scene))
    ]
    for scene in scenes
]
print(json.dumps(faults))
