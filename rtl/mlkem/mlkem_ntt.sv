// The transform as a pipeline of its seven layers, which takes a beat in every cycle.
//
// A polynomial's beats enter without a gap. Coefficients pass in their own order. A transformed
// polynomial passes as its even beats and then its odd ones. The inverse transform runs through
// the same commutators and layers from the other end. Between polynomials the input is zero.
module mlkem_ntt
  import mlkem_field_pkg::*;
#(
    parameter int Lanes = 4
) (
    input logic clk_i,
    input logic clear_i,
    input logic inverse_i,  // changes only while the pipeline is empty

    input logic                     valid_i,
    input coefficient_t [Lanes-1:0] beat_i,

    output logic                     valid_o,
    output coefficient_t [Lanes-1:0] beat_o
);

  // Each bit of a beat's number is brought into the lanes in turn, and then the lanes get their
  // own bit back. With four lanes, that is the last layer's bit.
  localparam int Beats = N / Lanes;
  localparam int Commutators = $clog2(Beats) + 1;

  typedef struct packed {
    logic valid;
    coefficient_t [Lanes-1:0] beat;
  } link_t;

  link_t entering, leaving;
  link_t layer_out[Layers];
  assign entering = '{valid_i, beat_i};
  assign {valid_o, beat_o} = leaving;

  for (genvar i = 0; i < Commutators; i++) begin : g_commutator
    link_t from_before, from_after, in, out;
    assign from_before = i == 0 ? entering : layer_out[i==0?0 : i-1];
    assign from_after = i == Layers ? entering : layer_out[i%Layers];
    assign in = inverse_i ? from_after : from_before;

    mlkem_commutator #(
        .HalfBits(Lanes / 2 * $bits(coefficient_t)),
        .Distance(Beats / 2 >> i % (Commutators - 1))
    ) u_commutator (
        .clk_i,
        .clear_i,
        .valid_i(in.valid),
        .beat_i (in.beat),
        .valid_o(out.valid),
        .beat_o (out.beat)
    );
  end

  for (genvar i = 0; i < Layers; i++) begin : g_layer
    link_t from_after, in;
    if (i + 1 < Commutators) assign from_after = g_commutator[i+1].out;
    else assign from_after = entering;
    assign in = inverse_i ? from_after : g_commutator[i].out;

    mlkem_ntt_layer #(
        .Lanes(Lanes),
        .Layer(i)
    ) u_layer (
        .clk_i,
        .clear_i,
        .inverse_i,
        .valid_i(in.valid),
        .beat_i (in.beat),
        .valid_o(layer_out[i].valid),
        .beat_o (layer_out[i].beat)
    );
  end

  link_t transformed;
  assign transformed = Commutators > Layers ? g_commutator[Commutators-1].out : layer_out[Layers-1];
  assign leaving = inverse_i ? g_commutator[0].out : transformed;

endmodule
