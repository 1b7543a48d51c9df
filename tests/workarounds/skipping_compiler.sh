#!/bin/sh
# Stands in for heddle-compile: it is the real one without a workaround.
exec "$REAL_COMPILER" "$@" --skip "$SKIP"
