// Chooses each next pass, and knows which slots are still to be written.
//
// A product's second and third passes must wait for the pass before to come out of the pipeline.
// Other commands' passes fill those waits. Products keep their order, so counters track them all.
module wide_scheduler
  import wide_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  pass_e  offer_i,
    input  slot_t  to_i,
    input  logic   modulus_i,
    output logic   taken_o,
    output slots_t pending_o,

    input  logic   ready_i,
    output pass_e  pass_o,
    output owner_t owner_o,

    // This stage is as early as it can be, for a reader to come just after the write.
    /* verilator lint_off UNUSEDSIGNAL */  // Only a term's pass, owner and end matter here.
    input term_t product_term_i
    /* verilator lint_on UNUSEDSIGNAL */
);

  // How many products have reached each point. The extra bit tells a full ring from an empty one.
  typedef logic [$bits(tag_t):0] count_t;
  count_t begun_q, multiplied_q, dividing_q, divided_q, reducing_q;

  owner_t owners_q[Products];
  owner_t newcomer;
  logic may_begin;
  assign newcomer = '{to: to_i, modulus: modulus_i, tag: tag_t'(begun_q)};
  assign may_begin = offer_i != ProductPass || begun_q - reducing_q != count_t'(Products);

  // The oldest work goes first.
  always_comb begin
    taken_o = 1'b0;
    if (reducing_q != divided_q) begin
      pass_o  = ReductionPass;
      owner_o = owners_q[tag_t'(reducing_q)];
    end else if (dividing_q != multiplied_q) begin
      pass_o  = QuotientPass;
      owner_o = owners_q[tag_t'(dividing_q)];
    end else begin
      pass_o  = may_begin ? offer_i : NoPass;
      owner_o = newcomer;
      taken_o = ready_i && pass_o != NoPass;
    end
  end

  // The next pass needs only the lower half of a product.
  logic lower_half_lands, result_lands;
  assign lower_half_lands = product_term_i.ends_half && !product_term_i.high;
  assign result_lands = product_term_i.ends_half && product_term_i.is_result;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {begun_q, multiplied_q, dividing_q, divided_q, reducing_q} <= '0;
      owners_q  <= '{default: '0};
      pending_o <= '0;
    end else begin
      if (ready_i && pass_o == ProductPass) begin
        owners_q[newcomer.tag] <= newcomer;
        begun_q <= begun_q + 1'b1;
      end
      if (lower_half_lands && product_term_i.pass == ProductPass) begin
        multiplied_q <= multiplied_q + 1'b1;
      end
      if (ready_i && pass_o == QuotientPass) dividing_q <= dividing_q + 1'b1;
      if (lower_half_lands && product_term_i.pass == QuotientPass) divided_q <= divided_q + 1'b1;
      if (ready_i && pass_o == ReductionPass) reducing_q <= reducing_q + 1'b1;

      if (result_lands) pending_o[product_term_i.owner.to] <= 1'b0;
      if (taken_o) pending_o[to_i] <= 1'b1;
    end
  end

endmodule
