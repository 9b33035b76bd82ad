// Decodes commands, holds the ring, and counts coefficients into the datapath and out of it.
module xnet_sequencer
  import port_pkg::*;
  import xnet_pkg::*;
#(
    parameter int unsigned       Lanes            = 1277,
    parameter int unsigned       Alpha            = 16,
    parameter int unsigned       Beta             = 1,
    parameter int unsigned       Gamma            = 4,
    parameter int unsigned       ModulusWidth     = 14,
    parameter bit                AnyModulus       = 1'b1,
    parameter logic        [2:0] Shapes           = 3'b111,
    parameter int unsigned       DescriptionWords = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  command_t    command_i,
    input  logic        running_i,
    output logic        done_o,
    output status_e     status_o,
    input  reciprocal_t reciprocal_i,
    input  logic        operand_valid_i,
    output logic        operand_ready_o,
    input  logic        result_moves_i,

    output ring_t       ring_o,
    output reciprocal_t reciprocal_o,
    output shift_t      shift_o,
    output count_t      position_o,  // coefficients, or words of the description, issued so far

    output logic clear_o,
    output logic describing_o,
    output logic load_o,         // Alpha small coefficients enter the small register
    output logic feed_o,         // Beta large ones set out for the lanes
    input  logic accumulate_i,   // Beta large ones arrive there
    output logic drain_valid_o,  // Gamma sums are to leave the lanes
    input  logic drain_ready_i
);

  localparam logic [3:0] KnownShapes = {1'b0, Shapes};

  ring_t requested;
  logic  unused_arguments;
  assign requested = command_i.arguments[$bits(ring_t)-1:0];
  assign shift_o = command_i.arguments[$bits(shift_t)-1:0];
  assign unused_arguments = ^command_i.arguments[55:$bits(ring_t)];

  logic ring_fits, configured_q;
  assign ring_fits = KnownShapes[requested.shape] &&
                     requested.n inside {[1 : count_t'(Lanes)]} &&
                     requested.q inside {[2 : modulus_t'(2 ** ModulusWidth)]} &&
                     (AnyModulus || (requested.q & (requested.q - 1'b1)) == '0);

  always_comb begin
    unique case (command_i.opcode)
      OpDescribe, OpWipe:          status_o = StatusOk;
      OpConfigure:                 status_o = ring_fits ? StatusOk : StatusBadArgument;
      OpLoad, OpMultiply, OpStore: status_o = configured_q ? StatusOk : StatusBadArgument;
      default:                     status_o = StatusUnknownCommand;
    endcase
  end

  // A command issues `total` items, `stride` at a time, and ends when the last has retired.
  count_t total, stride, issued_q, retired_q;
  logic accepted, issuing, issue, retire;
  assign accepted = running_i && status_o == StatusOk;

  always_comb begin
    unique case (command_i.opcode)
      OpDescribe: {total, stride} = {count_t'(DescriptionWords), count_t'(1)};
      OpLoad:     {total, stride} = {ring_o.n, count_t'(Alpha)};
      OpMultiply: {total, stride} = {ring_o.n, count_t'(Beta)};
      OpStore:    {total, stride} = {ring_o.n, count_t'(Gamma)};
      default:    {total, stride} = {count_t'(1), count_t'(1)};
    endcase
  end

  logic wiping, configuring, loading, multiplying, storing;
  assign issuing = accepted && issued_q < total;
  assign describing_o = issuing && command_i.opcode == OpDescribe;
  assign wiping = issuing && command_i.opcode == OpWipe;
  assign configuring = issuing && command_i.opcode == OpConfigure;
  assign loading = issuing && command_i.opcode == OpLoad;
  assign multiplying = issuing && command_i.opcode == OpMultiply;
  assign storing = issuing && command_i.opcode == OpStore;

  count_t issued_next;
  logic configure, word_used_up;
  assign issued_next = issued_q + stride;
  assign word_used_up = issued_next[$clog2(LargePerWord)-1:0] == '0 || issued_next >= total;
  assign operand_ready_o = configuring || loading || (multiplying && word_used_up);

  assign position_o = issued_q;
  assign clear_o = wiping || !rst_ni;
  assign configure = configuring && operand_valid_i;
  assign load_o = loading && operand_valid_i;
  assign feed_o = multiplying && operand_valid_i;
  assign drain_valid_o = storing;

  assign issue = load_o || feed_o || (storing && drain_ready_i) || (describing_o && result_moves_i);
  assign retire = wiping || configure || load_o || accumulate_i || result_moves_i;
  assign done_o = !accepted || (retire && retired_q + stride >= total);

  always_ff @(posedge clk_i) begin
    if (!running_i) begin
      issued_q  <= '0;
      retired_q <= '0;
    end else begin
      if (issue) issued_q <= issued_next;
      if (retire) retired_q <= retired_q + stride;
    end
  end

  // The ring is public, so it outlives a wipe.
  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      configured_q <= 1'b0;
    end else if (configure) begin
      configured_q <= 1'b1;
      ring_o       <= requested;
      reciprocal_o <= reciprocal_i;
    end
  end

endmodule
