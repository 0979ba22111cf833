#!/bin/sh
# Builds the wheel, and lists it with its checksum.
python3 -m build --wheel
cd dist
sha256sum ./*.whl >SHA256SUMS
