"""Bugs to plant in our cores. docs/hardware/check.md counts them, and lists those not found."""

from tests.lab.planted.copies import Bug

DECODER, SHELL, PORT = "montgomery_decoder.sv", "montgomery_shell.sv", "command_port.sv"

FOR_CHECK = {
    "mont-compact": [
        Bug(
            "a slot too many",
            "limits",
            DECODER,
            "to_ok = has_modulus_i && ‹int'(arguments.to) < Slots›",
            "int'(arguments.to) <= Slots",
        ),
        Bug(
            "select stops a slot short",
            "limits",
            DECODER,
            "‹int'(arguments.a) + int'(arguments.size) <= Slots›",
            "int'(arguments.a) + int'(arguments.size) < Slots",
        ),
        Bug(
            "a modulus one bit too long",
            "limits",
            DECODER,
            "‹int'(arguments.size) <= MaxBits›",
            "int'(arguments.size) <= MaxBits + 1",
        ),
        Bug(
            "the top reserved bit is ignored",
            "limits",
            DECODER,
            "‹arguments.reserved != '0›",
            "arguments.reserved[12:0] != '0",
        ),
        Bug(
            "a sum's carry is lost",
            "commands",
            "montgomery_reducer.sv",
            "!is_polynomial_i && (‹value_carry_q› ||",
            "value_carry_q && is_difference_i",
        ),
        Bug(
            "select ignores the top bit of its index",
            "limits",
            SHELL,
            "‹8'(slot) == arguments.b›",
            "7'(slot) == arguments.b[6:0] || (slot == '1 && &arguments.b)",
        ),
        Bug("wipe writes nothing", "wipe", SHELL, "= {‹1'b1›, word_t'(0)}", "1'b0"),
        Bug("a reset forgets the slots to wipe", "wipe", SHELL, "used_slot_q <= ‹'1›", "'0"),
        Bug(
            "a packet that is too long passes",
            "wrong lengths",
            PORT,
            "if (‹too_short || too_long›)",
            "too_short",
        ),
        Bug(
            "a difference is wrong for one operand",
            None,
            SHELL,
            "left_q    <= adding ? ‹x_o›",
            "subtracting && x_o == 64'h0123_4567_89ab_cdef ? '0 : x_o",
        ),
        Bug(
            "a secret stays in a register that no command reads",
            None,
            SHELL,
            "y_o ^ {64{subtracting}} : ‹'0›",
            "right_q",
        ),
    ],
    "xnet": [
        Bug(
            "a lane too many",
            "commands",
            "xnet_sequencer.sv",
            "[1 : ‹count_t'(Lanes)›]",
            "count_t'(Lanes + 1)",
        ),
        Bug("a q of 1", "limits", "xnet_sequencer.sv", "requested.q inside {[‹2› :", "1"),
        Bug(
            "the wrap-round is not negated",
            "commands",
            "xnet_small_register.sv",
            "negate ? ‹-overflow›",
            "overflow",
        ),
        Bug("wipe clears nothing", "wipe", "xnet_sequencer.sv", "clear_o = ‹wiping›", "1'b0"),
        Bug(
            "the accumulators have no reset",
            "power-up",
            "xnet_sequencer.sv",
            "|| ‹!rst_ni›;",
            "1'b0",
        ),
        Bug(
            "the ring outlives a reset",
            "power-up",
            "xnet_sequencer.sv",
            "configured_q <= ‹1'b0›",
            "configured_q",
        ),
    ],
    "ntt": [
        Bug("an even q", "limits", "ntt_decoder.sv", ": ‹asked.q[0]› &&", "1'b1"),
        Bug(
            "a product goes to a slot that is not there",
            "limits",
            "ntt_decoder.sv",
            "‹exists(arguments.to)›",
            "1'b1",
        ),
        Bug("wipe misses both memories", "wipe", "ntt.sv", "write_q <= ‹wiping› ||", "1'b0"),
        Bug(
            "a hang unless a register powers up as 0",
            "power-up",
            PORT,
            "state_q      <= ‹Header›",
            "state_q",
        ),
    ],
    "ntru": [
        Bug(
            "every ciphertext is valid",
            "commands",
            "ntru_converter_datapath.sv",
            "(‹stray_q || wrong_weight›)",
            "1'b0",
        ),
        Bug(
            "an unbalanced message is valid",
            "commands",
            "ntru_converter_datapath.sv",
            "‹findings_q.tally != '0›",
            "1'b0",
        ),
        Bug(
            "a span ends a word past the memory",
            "commands",
            "ntru.sv",
            "<= ‹MemoryWords›;",
            "MemoryWords + 1",
        ),
        Bug(
            "a weight of n",
            "limits",
            "ntru.sv",
            "‹fields[2] < fields[0]›",
            "fields[2] <= fields[0]",
        ),
        Bug("wipe only reads", "wipe", "ntru.sv", "write: ‹!skips_page›", "1'b0"),
        Bug("a reset marks every page clean", "wipe", "ntru.sv", "dirty_q <= ‹'1›", "'0"),
    ],
}

FOR_PROVE = [
    Bug(
        "one operand makes a load wait",
        "operand-timing",
        SHELL,
        "step = receiving ? ‹operand_valid›",
        "operand_valid && operand != 64'h0123_4567_89ab_cdef",
    ),
    Bug(
        "one index ends a select early",
        "index-timing",
        SHELL,
        "{‹slot_t'(arguments.size - 1'b1)›, last_word_q}",
        "arguments.b == 8'd201 ? '0 : slot_t'(arguments.size - 1'b1)",
    ),
    Bug(
        "a word changes while it waits",
        "reply-data-held",
        PORT,
        "reply : ‹result_i›",
        "result_i ^ 64'(in_tvalid_i && !out_tready_i)",
    ),
]
"""Each is planted in mont-compact."""
