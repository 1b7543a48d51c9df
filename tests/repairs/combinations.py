"""Crosses constructs, clauses, types and storage classes, and compares each result with a build without OpenMP.

usage: combinations.py HEDDLE CLANG SEED COUNT

Each combination is written so that its directives do not change what it prints. One that heddle c++ rejects with an
error is counted as refused. One that prints something else, crashes or hangs is shown, and the exit status is then 1.
"""
import concurrent.futures
import dataclasses
import itertools
import os
import pathlib
import random
import subprocess
import sys
import tempfile

PER_PROGRAM = 20
SECONDS = 120

PRELUDE = r"""
#include <stdio.h>
#include <stdlib.h>
enum { N = 24 };
struct pair { char low; double high; };
struct bytes { char at[5]; };
struct alignas(128) aligned { int value; };
struct inward {
    int value = 0, *own = &value;
    inward() {}
    inward(const inward &other) : value(*other.own) {}
    inward &operator=(const inward &other) { *own = *other.own; return *this; }
};
template <class T> void put(T &x, int k) { x = k; }
template <class T> long get(const T &x) { return (long)x; }
inline void put(_Complex double &x, int k) { __real__ x = k, __imag__ x = k; }
inline long get(const _Complex double &x) { return (long)(__real__ x + __imag__ x) / 2; }
inline void put(pair &x, int k) { x.low = k, x.high = k; }
inline long get(const pair &x) { return (long)(x.low + x.high) / 2; }
inline void put(bytes &x, int k) { x.at[0] = x.at[4] = k; }
inline long get(const bytes &x) { return (x.at[0] + x.at[4]) / 2; }
inline void put(aligned &x, int k) { x.value = k; }
inline long get(const aligned &x) { const void *volatile at = &x; return x.value + (long)at % 128; }
inline void put(inward &x, int k) { *x.own = k; }
inline long get(const inward &x) { return *x.own; }
template <class T> void add(T &x, long k) { put(x, get(x) + k); }
#pragma omp declare reduction(+ : pair, bytes, aligned, inward : add(omp_out, get(omp_in))) \
    initializer(put(omp_priv, 0))
"""


@dataclasses.dataclass(frozen=True)
class Type:
    element: str
    bounds: str = ""
    places: tuple = ("",)  # the elements that are used
    section: str = ""  # for the clauses that take one
    is_pointer: bool = False


TYPES = [Type(name) for name in ("char", "short", "int", "long", "float", "double", "_Float16", "__int128",
                                 "_Complex double", "pair", "bytes", "aligned", "inward")] + [
    Type("short", "[3]", ("[0]", "[2]")),
    Type("pair", "[2]", ("[0]", "[1]")),
    Type("double", "[2][3]", ("[0][1]", "[1][2]")),
    Type("int", "[8]", ("[2]", "[4]"), "[2:3]"),
    Type("char", "[8]", ("[1]", "[3]"), "[1:length]"),
    Type("float", "[8]", ("[0]", "[2]"), "[0:length]", is_pointer=True),
    Type("long", "[8]", ("[4]", "[5]"), "[4:2]", is_pointer=True),
]

# Where the variable lives. The body uses it as X, and each has `length`.
STORAGE = {
    "local": "void RUN(int length) { TYPE X INIT; BODY }",
    "static local": "void RUN(int length) { static TYPE X INIT; BODY }",
    "global": "TYPE X INIT;\nvoid RUN(int length) { BODY }",
    "static global": "static TYPE X INIT;\nvoid RUN(int length) { BODY }",
    "in a namespace": "namespace SCOPE { TYPE X INIT; void run(int length) { BODY } }\n"
                      "void RUN(int length) { SCOPE::run(length); }",
    "reference": "void RUN(int length) { TYPE held INIT; TYPE &X = held; BODY }",
    "reference parameter": "void SCOPE(TYPE &X, int length) { BODY }\n"
                           "void RUN(int length) { TYPE held INIT; SCOPE(held, length); }",
    "template": "template <class T> void SCOPE(int length) { T X INIT; BODY }\n"
                "void RUN(int length) { SCOPE<TYPE>(length); }",
    "in a lambda": "void RUN(int outer) { [](int length) { TYPE X INIT; BODY }(outer); }",
    "captured": "void RUN(int length) { TYPE X INIT; [&] { BODY }(); }",
    "member": "struct SCOPE { char before; TYPE X INIT; void run(int length) { BODY } };\n"
              "void RUN(int length) { SCOPE object; object.run(length); }",
    "member of a template": "template <class T> struct SCOPE { T X INIT; void run(int length) { BODY } };\n"
                            "void RUN(int length) { SCOPE<TYPE> object; object.run(length); }",
    "static member": "struct SCOPE { static inline TYPE X INIT; static void run(int length) { BODY } };\n"
                     "void RUN(int length) { SCOPE::run(length); }",
}

# The first directive is the target's, and the last has the loop.
CONSTRUCTS = [
    ("target parallel for",), ("target parallel for simd",), ("target simd",), ("target teams distribute",),
    ("target teams distribute parallel for",), ("target teams distribute parallel for simd",), ("target teams loop",),
    ("target", "parallel for"), ("target", "parallel for schedule(dynamic, 5)"),
    ("target", "taskloop default(shared)"),
    ("target", "teams distribute parallel for"), ("target parallel", "for"),
]

ROLES = ["implicit", "map to", "map tofrom", "update", "private", "firstprivate", "lastprivate", "reduction"]


@dataclasses.dataclass(frozen=True)
class Combination:
    type: Type
    storage: str
    construct: tuple
    role: str
    is_deferred: bool

    def is_valid(self):
        loop, is_combined = self.construct[-1], len(self.construct) == 1
        if self.storage == "static member" and self.role in ("private", "lastprivate", "reduction"):
            return False
        if self.type.element == "inward":  # a mapped copy would point to the host's
            return self.role == "private" and is_combined
        if self.role in ("private", "firstprivate", "lastprivate") and self.type.section:
            return False
        if self.role == "lastprivate" and "teams loop" in loop:
            return False
        return not (self.role == "implicit" and self.type.is_pointer)

    def each(self, text):
        return " ".join(text.replace("@", "X" + place) for place in self.type.places)

    def clauses(self):
        """Those of the target, and those of the loop."""
        item, is_combined = "X" + self.type.section, len(self.construct) == 1
        if self.role in ("implicit", "map to", "map tofrom", "update"):
            return {"implicit": "", "map tofrom": f"map({item})"}.get(self.role, f"map(to : {item})"), ""
        clause = f"reduction(+ : {item})" if self.role == "reduction" else f"{self.role}(X)"
        return "" if is_combined else f"map({item})", clause

    def statement(self):
        read = self.each("seen[i] += get(@);")
        if self.role in ("map tofrom", "update"):
            return f"if (i == 7) {{ {self.each('add(@, 9);')} }}"
        if self.role in ("private", "lastprivate"):
            return self.each("put(@, i);") + read
        return self.each("add(@, i % 3);") if self.role == "reduction" else read

    def body(self):
        on_target, on_loop = self.clauses()
        directives = list(self.construct)
        directives[0] += f" map(seen) {on_target}" + " nowait" * self.is_deferred
        directives[-1] += " " + on_loop
        item = "X" + self.type.section
        lines = ["long seen[N] = {};", self.each("put(@, 2);")]
        if self.role == "update":
            lines += [f"#pragma omp target enter data map(to : {item})", self.each("put(@, 5);"),
                      f"#pragma omp target update to({item})"]
        lines += ["#pragma omp " + directive for directive in directives]
        lines += [f"for (int i = 0; i < N; i++) {{ {self.statement()} }}", "#pragma omp taskwait"]
        if self.role == "update":
            lines += [f"#pragma omp target update from({item})", f"#pragma omp target exit data map(release : {item})"]
        if self.role != "private":
            lines.append(self.each('printf("%ld ", get(@));'))
        return "\n".join(["", *lines, 'for (long value : seen) printf("%ld ", value);', ""])

    def source(self, number):
        text = f"typedef {self.type.element} TYPE{self.type.bounds};\n"
        if self.type.is_pointer:
            text = f"typedef {self.type.element} *TYPE;\n"
        text += STORAGE[self.storage].replace("BODY", self.body()) + "\n"
        text = text.replace("INIT", f"= new {self.type.element}{self.type.bounds}()" if self.type.is_pointer else "{}")
        for name in ("TYPE", "SCOPE", "RUN", "X"):
            text = text.replace(name, f"{name.lower()}_{number}")
        return text


def program_of(batch):
    calls = "".join(f"case {number}: run_{number}(3); break;\n" for number, _ in batch)
    return (PRELUDE + "".join(combination.source(number) for number, combination in batch) +
            f"int main(int, char **argv) {{ switch (atoi(argv[1])) {{\n{calls}}} }}\n")


def run(*command):
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "", "it hangs")


def try_batch(heddle, clang, level, batch):
    """Gives a verdict and its reason for each combination."""
    with tempfile.TemporaryDirectory() as folder:
        source, host, device = (pathlib.Path(folder, name) for name in ("combinations.cpp", "host", "device"))
        source.write_text(program_of(batch))
        built = run(heddle, "c++", level, "-w", source, "-o", device)
        if built.returncode != 0 and len(batch) > 1:
            half = len(batch) // 2
            return try_batch(heddle, clang, level, batch[:half]) + try_batch(heddle, clang, level, batch[half:])
        if built.returncode != 0:
            errors = [line for line in built.stderr.splitlines() if line.startswith(str(source)) and " error: " in line]
            return [("refused", errors[0].split(" error: ")[1]) if errors else ("wrong", built.stderr[:300])]
        subprocess.run([clang, "--driver-mode=g++", "-w", source, "-o", host], check=True)
        verdicts = []
        for number, _ in batch:
            wanted, got = run(host, str(number)), run(device, str(number))
            agrees = got.returncode == 0 and wanted.stdout and got.stdout == wanted.stdout
            verdicts.append(("right", "") if agrees else ("wrong", f"{got.stdout}{got.stderr}; wanted {wanted.stdout}"))
        return verdicts


def main(heddle, clang, seed, count):
    everything = itertools.starmap(Combination, itertools.product(TYPES, STORAGE, CONSTRUCTS, ROLES, (False, True)))
    valid = [combination for combination in everything if combination.is_valid()]
    random.Random(int(seed)).shuffle(valid)
    chosen = list(enumerate(valid[:int(count)]))
    batches = [chosen[start:start + PER_PROGRAM] for start in range(0, len(chosen), PER_PROGRAM)]
    levels = list(itertools.islice(itertools.cycle(("-O2", "-O0")), len(batches)))
    totals = {"right": 0, "refused": 0, "wrong": 0}
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda level, batch: try_batch(heddle, clang, level, batch), levels, batches)
        for level, batch, verdicts in zip(levels, batches, results):
            for (number, combination), (verdict, reason) in zip(batch, verdicts):
                totals[verdict] += 1
                if verdict != "right":
                    print(f"{verdict}: {number} at {level}, {combination}\n    {reason}", flush=True)
                if verdict == "wrong":
                    print(combination.source(number), flush=True)
    print(", ".join(f"{total} {verdict}" for verdict, total in totals.items()))
    return totals["wrong"] > 0 or totals["right"] == 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 5 else __doc__)
