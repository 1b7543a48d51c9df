#!/bin/sh
# Stands in for heddle-compile: it reads a module as the real one does, and crashes on any kernel.
if [ "$1" = kernel ]; then
    kill -s SEGV $$
fi
exec "$REAL_COMPILER" "$@"
