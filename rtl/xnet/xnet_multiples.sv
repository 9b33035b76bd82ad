// The multiples -Bound b ... Bound b mod q of one large coefficient, shared by all lanes
// (section 3, "x-net Optimizations").
//
// Each stage doubles the range with one modular addition, so they take 1 + log2(Bound) cycles.
module xnet_multiples
  import xnet_pkg::*;
#(
    parameter int unsigned Width      = 14,
    parameter int          Bound      = 5,
    parameter int unsigned SmallWidth = 4
) (
    input logic     clk_i,
    input logic     clear_i,
    input modulus_t q_i,

    input logic             valid_i,
    input logic [Width-1:0] value_i,

    // Indexed by the factor in two's complement. Factors past the bound give 0.
    output logic             valid_o,
    output logic [Width-1:0] multiples_o[2**SmallWidth]
);

  localparam int Stages = 1 + $clog2(Bound);

  logic [Stages-1:0] valid_q;
  always_ff @(posedge clk_i) valid_q <= clear_i ? '0 : Stages'({valid_q, valid_i});
  assign valid_o = valid_q[Stages-1];

  for (genvar stage = 0; stage < Stages; stage++) begin : gen_stage
    localparam int Reach = 2 ** stage < Bound ? 2 ** stage : Bound;

    // Entry m of each holds m b and -m b.
    logic [Reach:1][Width-1:0] plus_d, plus_q, minus_d, minus_q;

    for (genvar m = 1; m <= Reach; m++) begin : gen_multiple
      if (stage == 0) begin : gen_negate
        assign plus_d[m]  = value_i;
        assign minus_d[m] = value_i == '0 ? '0 : Width'(q_i) - value_i;
      end else if (2 * m <= 2 ** stage) begin : gen_keep
        assign plus_d[m]  = gen_stage[stage-1].plus_q[m];
        assign minus_d[m] = gen_stage[stage-1].minus_q[m];
      end else begin : gen_add
        assign plus_d[m] = add(gen_stage[stage-1].plus_q[m/2], gen_stage[stage-1].plus_q[m-m/2]);
        assign minus_d[m] = add(gen_stage[stage-1].minus_q[m/2], gen_stage[stage-1].minus_q[m-m/2]);
      end
    end

    always_ff @(posedge clk_i) begin
      plus_q  <= clear_i ? '0 : plus_d;
      minus_q <= clear_i ? '0 : minus_d;
    end
  end

  function automatic logic [Width-1:0] add(logic [Width-1:0] a, logic [Width-1:0] b);
    return Width'(add_mod(large_t'(a), large_t'(b), q_i));
  endfunction

  always_comb begin
    multiples_o = '{default: '0};
    for (int m = 1; m <= Bound; m++) begin
      multiples_o[m] = gen_stage[Stages-1].plus_q[m];
      multiples_o[2**SmallWidth-m] = gen_stage[Stages-1].minus_q[m];
    end
  end

endmodule
