// Decodes the command in hand, keeps the size of both moduli, and says when the command is over.
//
// Arithmetic goes to the scheduler. Any other command first waits until all arithmetic has ended.
module wide_commands
  import port_pkg::*;
  import montgomery_pkg::*;
  import wide_pkg::*;
#(
    parameter int MaxBits = 4096
) (
    input logic clk_i,
    input logic rst_ni,

    input  command_t command_i,
    input  logic     running_i,
    output logic     done_o,
    output status_e  status_o,

    output operation_e operation_o,
    output slot_t      to_o,
    output logic       modulus_o,
    output sources_t   sources_o,
    output choice_t    choice_o,
    output index_t     last_word_o[2],  // of each modulus

    output pass_e  offer_o,    // the command's first pass, once nothing that it needs is pending
    input  logic   taken_i,
    input  slots_t pending_i,
    input  logic   idle_i,
    input  logic   transferred_i
);

  // The shared decoder knows nothing of the two flags, which are its lowest reserved bits.

  arguments_t arguments, plain;
  logic overlaps;
  assign arguments = command_i.arguments;
  assign {overlaps, modulus_o} = arguments.reserved[1:0];

  always_comb begin
    plain = arguments;
    plain.reserved[1:0] = '0;
  end

  operation_e decoded;
  status_e refusal;
  logic [1:0] has_modulus_q;

  montgomery_decoder #(
      .MaxBits(MaxBits),
      .Slots  (Slots)
  ) u_decoder (
      .command_i    ({plain, command_i.opcode}),
      .has_modulus_i(has_modulus_q[modulus_o]),
      .mode_i       (ModePrime),
      .operation_o  (decoded),
      .status_o     (refusal)
  );

  // A select reads two neighbours in each term. Its index takes the place of slot b.

  logic selects;
  slot_t a, b, last_term;
  slots_t needs;
  assign selects = command_i.opcode == OpSelect;
  assign to_o = slot_t'(arguments.to);
  assign a = slot_t'(arguments.a);
  assign b = selects ? a + 1'b1 : slot_t'(arguments.b);
  assign last_term = selects ? slot_t'(arguments.size - 1'b1) >> 1 : slot_t'(1);
  assign sources_o = '{a: a, b: b, last_term: last_term};
  assign choice_o = '{in_table: arguments.b < arguments.size[7:0], index: slot_t'(arguments.b)};

  always_comb begin
    needs = selects ? ~(~slots_t'(0) << arguments.size[5:0]) << a : slots_t'(1) << b;
    needs[a] = 1'b1;
    needs[to_o] = 1'b1;
  end

  function automatic pass_e first_pass(operation_e operation);
    unique case (operation)
      Multiply: return ProductPass;
      Add:      return SumPass;
      Subtract: return DifferencePass;
      Select:   return SelectPass;
      default:  return NoPass;
    endcase
  endfunction

  logic begins, blocked_q, taken_q;
  assign begins = running_i && operation_o == Idle && (idle_i || first_pass(decoded) != NoPass);
  assign offer_o = blocked_q || taken_q ? NoPass : first_pass(operation_o);

  assign status_o = operation_o == Idle ? refusal : StatusOk;
  assign done_o = operation_o == Idle ? running_i && decoded == Idle :
                  transferred_i || (overlaps ? taken_i : taken_q && idle_i);

  always_ff @(posedge clk_i) begin
    blocked_q <= (needs & pending_i) != '0;
    if (!rst_ni || done_o) begin
      operation_o <= Idle;
      taken_q     <= 1'b0;
    end else begin
      if (begins) operation_o <= decoded;
      if (taken_i) taken_q <= 1'b1;
    end

    if (!rst_ni || operation_o == Wipe) begin
      has_modulus_q <= '0;
      last_word_o   <= '{default: '0};
    end else if (begins && decoded == SetModulus) begin
      has_modulus_q[modulus_o] <= 1'b1;
      last_word_o[modulus_o]   <= index_t'((arguments.size - 1'b1) >> 6);
    end
  end

endmodule
