// Multiplies a stream of residues by 2^shift mod q, with one doubling a stage and a cycle.
//
// This weights a digit of a wide operand, so that all its digits sum in the accumulators.
module xnet_scaler
  import xnet_pkg::*;
#(
    parameter int unsigned Width = 14
) (
    input logic     clk_i,
    input logic     clear_i,
    input modulus_t q_i,
    input shift_t   shift_i,  // holds still until the stream has left

    input logic             valid_i,
    input logic [Width-1:0] value_i,

    output logic             valid_o,
    output logic [Width-1:0] value_o
);

  localparam int unsigned Stages = 2 ** $bits(shift_t) - 1;

  typedef struct packed {
    logic             valid;
    logic [Width-1:0] value;
  } beat_t;

  beat_t taps[Stages+1];
  assign taps[0] = '{valid: valid_i, value: value_i};
  assign {valid_o, value_o} = taps[shift_i];

  for (genvar i = 0; i < Stages; i++) begin : gen_stage
    beat_t doubled_q;
    assign taps[i+1] = doubled_q;

    // Stages past the tap stand still, or a later and longer shift would find beats in them.
    always_ff @(posedge clk_i) begin
      if (clear_i) begin
        doubled_q <= '0;
      end else if (shift_i > i) begin
        doubled_q.valid <= taps[i].valid;
        doubled_q.value <= Width'(reduce_once(large_t'(taps[i].value) << 1, q_i));
      end
    end
  end

endmodule
