"""A network with one hidden layer, in float32.

A genome is: the input-by-hidden matrix by rows, the hidden biases, the hidden-by-output matrix, the output
biases, then at least LANES spare weights that a wide load may read and that have no effect.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from engines.compiling import inner
from engines.hooks import Vector
from engines.records import Int, Record

LANES, STRANDS = 16, 4
TANH_LIMIT = np.float32(3)  # where the rational tanh reaches 1
_NINE, _TWENTY_SEVEN, _HALF = np.float32(9), np.float32(27), np.float32(0.5)


class Wiring(Record):
    senses: Int
    inputs: Int  # senses, then the echo of the last action, then memory
    hidden: Int
    actions: Int
    memory: Int  # outputs after the actions, which come back as inputs
    echoes: bool
    knows_route: bool
    sets_style: bool  # of a pilot, and presses no button itself


def laid_out(genomes: NDArray[np.float32]) -> NDArray[np.float32]:
    """With spare weights, and each at the start of a cache line. A wide load that straddles two takes twice as long."""
    count, stride = len(genomes), (genomes.shape[1] // LANES + 2) * LANES
    memory = np.zeros(count * stride + LANES, np.float32)
    first = -memory.ctypes.data // memory.itemsize % LANES
    rows = memory[first : first + count * stride].reshape(count, stride)
    rows[:, : genomes.shape[1]] = genomes
    return rows


@inner
def tanh(value: np.float32) -> np.float32:
    """Within 0.024 of the real one, and the same on every processor."""
    clipped = min(max(value, -TANH_LIMIT), TANH_LIMIT)
    square = clipped * clipped
    return clipped * (_TWENTY_SEVEN + square) / (_TWENTY_SEVEN + _NINE * square)


def weighted_sums(weights: Vector, start: int, stride: int, inputs: Vector, count: int, sums: Vector, at: int) -> None:
    """LANES neighbouring units' sums: their biases, plus each input times its row of weights.

    Inputs are added up in STRANDS, each taking every fourth, since one long sum would keep the processor waiting.
    """
    totals = np.zeros((STRANDS, LANES), np.float32)
    totals[0] = weights[start + count * stride :][:LANES]
    for index in range(count):
        strand = index % STRANDS if index < count - count % STRANDS else 0
        totals[strand] += inputs[index] * weights[start + index * stride :][:LANES]
    sums[at : at + LANES] = (totals[0] + totals[1]) + (totals[2] + totals[3])


def squash(sums: Vector, at: int) -> None:
    """LANES sums become their tanh."""
    sums[at : at + LANES] = [tanh(value) for value in sums[at : at + LANES]]


# Compiled, those two work on one vector register. LLVM's own vectoriser gives up on loops this short.
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INLINED = {"_nrt": False, "forceinline": True}


def _lanes_at(builder: Any, data: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def _vector_sums(_: Any, weights: Any, start: Any, stride: Any, inputs: Any, count: Any, sums: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        _, start, stride, _, count, _, at = arguments
        weights, inputs, sums = (
            context.make_array(signature.args[n])(context, builder, arguments[n]).data for n in (0, 3, 5)
        )

        def row(index: Any) -> Any:
            return builder.load(_lanes_at(builder, weights, builder.add(start, builder.mul(index, stride))), align=4)

        def add(total: Any, index: Any) -> None:
            value = builder.load(builder.gep(inputs, [index]))
            first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
            spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
            builder.store(builder.fadd(builder.load(total), builder.fmul(spread, row(index))), total)

        totals = [
            cgutils.alloca_once_value(builder, _VECTOR(None) if strand else row(count)) for strand in range(STRANDS)
        ]
        zero, one, strands = map(count.type, (0, 1, STRANDS))
        evenly = builder.sub(count, builder.urem(count, strands))
        with cgutils.for_range_slice(builder, zero, evenly, strands) as (index, _):
            for strand, total in enumerate(totals):
                add(total, builder.add(index, count.type(strand)))
        with cgutils.for_range_slice(builder, evenly, count, one) as (index, _):
            add(totals[0], index)
        halves = (builder.fadd(*map(builder.load, pair)) for pair in (totals[:2], totals[2:]))
        builder.store(builder.fadd(*halves), _lanes_at(builder, sums, at), align=4)

    return types.void(weights, types.intp, types.intp, inputs, types.intp, sums, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def _vector_squash(_: Any, sums: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes = _lanes_at(
            builder, context.make_array(signature.args[0])(context, builder, arguments[0]).data, arguments[1]
        )
        least, most, nine, twenty_seven = (
            _VECTOR([float(it)] * LANES) for it in (-TANH_LIMIT, TANH_LIMIT, _NINE, _TWENTY_SEVEN)
        )
        value = builder.load(lanes, align=4)
        value = builder.select(builder.fcmp_ordered("<", value, least), least, value)
        value = builder.select(builder.fcmp_ordered(">", value, most), most, value)
        square = builder.fmul(value, value)
        above = builder.fmul(value, builder.fadd(twenty_seven, square))
        builder.store(builder.fdiv(above, builder.fadd(twenty_seven, builder.fmul(nine, square))), lanes, align=4)

    return types.void(sums, types.intp), generate


@overload(weighted_sums, strict=False, jit_options=_INLINED)  # type: ignore[untyped-decorator]
def _compiled_sums(*_: Any) -> Any:
    return lambda weights, start, stride, inputs, count, sums, at: _vector_sums(
        weights, start, stride, inputs, count, sums, at
    )


@overload(squash, strict=False, jit_options=_INLINED)  # type: ignore[untyped-decorator]
def _compiled_squash(*_: Any) -> Any:
    return lambda sums, at: _vector_squash(sums, at)


@inner
def forward(wiring: Wiring, genome: Vector, inputs: Vector, hidden: Vector, outputs: Vector) -> None:
    """Outputs come before their sigmoid, so above 0 is on. Memory goes straight back into `inputs`."""
    input_count, hidden_count = int(wiring.inputs), int(wiring.hidden)
    output_count = int(wiring.actions + wiring.memory)
    for unit in range(0, hidden_count, LANES):
        weighted_sums(genome, unit, hidden_count, inputs, input_count, hidden, unit)
        squash(hidden, unit)
    second_layer = (input_count + 1) * hidden_count
    for unit in range(0, output_count, LANES):
        weighted_sums(genome, second_layer + unit, output_count, hidden, hidden_count, outputs, unit)
    for unit in range(wiring.memory):
        inputs[input_count - wiring.memory + unit] = _HALF + _HALF * tanh(_HALF * outputs[wiring.actions + unit])
