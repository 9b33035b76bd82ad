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
    output position_t   position_o,  // of the next coefficient, or word of the description
    output count_t      unissued_o,  // coefficients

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
  assign shift_o = running_i ? shift_t'(command_i.arguments) : '0;  // the command has no reset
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

  // `load`, `multiply` and `store` issue n coefficients, `stride` at a time, and end when the last
  // has retired. They count down, so that finding the end takes a comparison with a constant.
  count_t stride, unissued_q, unretired_q;
  position_t position_q;
  logic issued_all_q;

  always_comb begin
    unique case (command_i.opcode)
      OpLoad:     stride = count_t'(Alpha);
      OpMultiply: stride = count_t'(Beta);
      OpStore:    stride = count_t'(Gamma);
      default:    stride = count_t'(1);
    endcase
  end

  logic issuing, wiping, configuring, loading, multiplying, storing;
  assign issuing = running_i && configured_q && !issued_all_q;
  assign describing_o = running_i && command_i.opcode == OpDescribe;
  assign wiping = running_i && command_i.opcode == OpWipe;
  assign configuring = running_i && command_i.opcode == OpConfigure && ring_fits;
  assign loading = issuing && command_i.opcode == OpLoad;
  assign multiplying = issuing && command_i.opcode == OpMultiply;
  assign storing = issuing && command_i.opcode == OpStore;

  logic configure, word_used_up;
  assign word_used_up = position_q[1:0] == 2'(LargePerWord - Beta) || unissued_q <= count_t'(Beta);
  assign operand_ready_o = configuring || loading || (multiplying && word_used_up);

  assign position_o = position_q;
  assign unissued_o = unissued_q;
  assign clear_o = wiping || !rst_ni;
  assign configure = configuring && operand_valid_i;
  assign load_o = loading && operand_valid_i;
  assign feed_o = multiplying && operand_valid_i;
  assign drain_valid_o = storing;

  logic issue, retire, finished;
  assign issue = load_o || feed_o || (storing && drain_ready_i) || (describing_o && result_moves_i);
  assign retire = load_o || accumulate_i || result_moves_i;
  assign done_o = status_o != StatusOk || finished;

  always_comb begin
    unique case (command_i.opcode)
      OpDescribe:  finished = result_moves_i && position_q == position_t'(DescriptionWords - 1);
      OpConfigure: finished = operand_valid_i;
      OpLoad:      finished = operand_valid_i && unretired_q <= count_t'(Alpha);
      OpMultiply:  finished = accumulate_i && unretired_q <= count_t'(Beta);
      OpStore:     finished = result_moves_i && unretired_q <= count_t'(Gamma);
      default:     finished = 1'b1;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!running_i) begin
      position_q   <= '0;
      unissued_q   <= ring_o.n;
      unretired_q  <= ring_o.n;
      issued_all_q <= 1'b0;
    end else begin
      if (issue) begin
        position_q   <= position_q + position_t'(stride);
        unissued_q   <= unissued_q - stride;
        issued_all_q <= unissued_q <= stride;
      end
      if (retire) unretired_q <= unretired_q - stride;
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
