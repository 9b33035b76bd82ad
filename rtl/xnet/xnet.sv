// The unified x-net multiplier of Antognazza, Barenghi, Pelosi and Susella (2023), Algorithm 1.
//
//   load ------> small register: a, a x, a x^2, ... ---.
//                                                      v  each coefficient selects a multiple
//   multiply --> scaler --> multiples of b[j] -----> lanes --> readout --> store
//
// The small register and the lanes run a cycle behind the sequencer. That costs nothing: a
// command's last step lands with its status word.
//
// docs/engines/xnet.md describes it, with the parameters that give the paper's designs.
module xnet
  import port_pkg::*;
  import xnet_pkg::*;
#(
    // The largest n. Area is in proportion.
    parameter int unsigned Lanes = 1277,
    // Small coefficients loaded a cycle, 1 to 16. Costs only a register for them.
    parameter int unsigned Alpha = 16,
    // Large coefficients multiplied a cycle, 1 or 2. Each costs a selector and an adder a lane.
    parameter int unsigned Beta = 1,
    // Coefficients read out a cycle, 1 to 4. With ReduceAtReadout, each costs two multipliers.
    parameter int unsigned Gamma = 4,
    // 0: each lane reduces every sum. 1: lanes have wider accumulators instead of reducers.
    parameter int unsigned ReduceAtReadout = 0,
    // The largest magnitude in the small register, 1 to 7. A lane selects among twice as many.
    parameter int unsigned SmallBound = 5,
    // q is at most 2^ModulusWidth, and that at most 2^15. Area is nearly in proportion.
    parameter int unsigned ModulusWidth = 14,
    // 0: q is a power of two, so that nothing needs a reducer.
    parameter int unsigned AnyModulus = 1,
    // The rings that are built in: a bit for each shape_e. Costs only feedback logic.
    parameter int unsigned Shapes = 'b111
) (
    input logic clk_i,
    input logic rst_ni,

    input  word_t in_tdata_i,
    input  logic  in_tlast_i,
    input  logic  in_tvalid_i,
    output logic  in_tready_o,

    output word_t out_tdata_o,
    output logic  out_tlast_o,
    output logic  out_tvalid_o,
    input  logic  out_tready_i,

    output logic [3:0] activity_o
);

  if (!(Lanes inside {[2 : 32768]} && Alpha inside {[1 : 16]} && Beta inside {1, 2} &&
        Gamma inside {[1 : 4]} && SmallBound inside {[1 : 7]} && ModulusWidth inside {[2 : 15]} &&
        Shapes inside {[1 : 7]} && AnyModulus <= 1 && ReduceAtReadout <= AnyModulus))
  begin : gen_bad_parameters
    $error("xnet takes %s; %s; %s", "Lanes 2 to 32768, Alpha 1 to 16, Beta 1 or 2, Gamma 1 to 4",
           "SmallBound 1 to 7, ModulusWidth 2 to 15, Shapes 1 to 7",
           "AnyModulus 0 or 1, and ReduceAtReadout 0, or 1 with AnyModulus");
  end

  localparam int unsigned SmallWidth = $clog2(SmallBound + 1) + 1;
  // An accumulator that is not reduced has room for a sum of four products at the largest n.
  localparam int unsigned Headroom = ReduceAtReadout != 0 ? $clog2(4 * Lanes) : 0;
  localparam int unsigned SumWidth = ModulusWidth + Headroom;

  localparam int unsigned DescriptionWords = 8;
  localparam word_t Description[DescriptionWords] = '{
      word_t'(Lanes),
      word_t'(Alpha),
      word_t'(Gamma),
      word_t'(SmallBound),
      word_t'(2 ** ModulusWidth),
      word_t'(AnyModulus),
      word_t'(Shapes),
      word_t'(ReduceAtReadout != 0 ? 2 ** Headroom : 0)
  };

  command_t command;
  status_e  status;
  logic running, done;
  word_t operand, result;
  logic operand_valid, operand_ready, result_valid, result_ready;

  command_port u_port (
      .*,
      .command_o      (command),
      .running_o      (running),
      .done_i         (done),
      .status_i       (status),
      .operand_o      (operand),
      .operand_valid_o(operand_valid),
      .operand_ready_i(operand_ready),
      .result_i       (result),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready)
  );

  ring_t       ring;
  reciprocal_t reciprocal;
  shift_t      shift;
  position_t   position;
  count_t      unissued;
  logic clear, describing, load, feed, accumulate, drain;
  logic readout_wanted, readout_ready, readout_valid;
  word_t readout;

  xnet_sequencer #(
      .Lanes           (Lanes),
      .Alpha           (Alpha),
      .Beta            (Beta),
      .Gamma           (Gamma),
      .ModulusWidth    (ModulusWidth),
      .AnyModulus      (AnyModulus != 0),
      .Shapes          (3'(Shapes)),
      .DescriptionWords(DescriptionWords)
  ) u_sequencer (
      .clk_i,
      .rst_ni,
      .command_i      (command),
      .running_i      (running),
      .done_o         (done),
      .status_o       (status),
      .reciprocal_i   (operand[$bits(reciprocal_t)-1:0]),
      .operand_valid_i(operand_valid),
      .operand_ready_o(operand_ready),
      .result_moves_i (result_valid && result_ready),
      .ring_o         (ring),
      .reciprocal_o   (reciprocal),
      .shift_o        (shift),
      .position_o     (position),
      .unissued_o     (unissued),
      .clear_o        (clear),
      .describing_o   (describing),
      .load_o         (load),
      .feed_o         (feed),
      .accumulate_i   (accumulate),
      .drain_valid_o  (readout_wanted),
      .drain_ready_i  (readout_ready)
  );

  assign drain = readout_wanted && readout_ready;
  assign result_valid = describing || readout_valid;
  assign result = describing ? Description[position] : readout;
  assign activity_o = {drain, accumulate, feed, load || accumulate};

  logic [Alpha-1:0][SmallWidth-1:0] small_word;
  logic [Beta-1:0][Lanes-1:0][SmallWidth-1:0] selectors;

  for (genvar i = 0; i < Alpha; i++) begin : gen_small_word
    assign small_word[i] = operand[i*SmallField+:SmallWidth];
  end

  xnet_small_register #(
      .Lanes (Lanes),
      .Alpha (Alpha),
      .Beta  (Beta),
      .Width (SmallWidth),
      .Shapes(3'(Shapes))
  ) u_small_register (
      .clk_i,
      .clear_i (clear),
      .shape_i (ring.shape),
      .n_i     (ring.n),
      .load_i  (load),
      .word_i  (small_word),
      .step_i  (accumulate),
      .powers_o(selectors)
  );

  // Arithmetic modulo 2^ModulusWidth serves every smaller power of two.
  modulus_t working_modulus;
  assign working_modulus = AnyModulus != 0 ? ring.q : modulus_t'(2 ** ModulusWidth);

  logic [ModulusWidth-1:0] multiples[Beta][2**SmallWidth];
  logic [Beta-1:0] multiples_valid;
  // In other commands the pipeline is empty anyway, but a proof of that would have to count beats.
  assign accumulate = &multiples_valid && command.opcode == OpMultiply;

  for (genvar k = 0; k < Beta; k++) begin : gen_large
    logic [1:0] field;
    logic [ModulusWidth-1:0] coefficient, scaled;
    logic scaled_valid;

    // A word stays on the port until all its coefficients have been fed.
    assign field = 2'(position) + 2'(k);
    assign coefficient =
        k == 0 || unissued > count_t'(k) ? operand[field*LargeField+:ModulusWidth] : '0;

    xnet_scaler #(
        .Width(ModulusWidth)
    ) u_scaler (
        .clk_i,
        .clear_i(clear),
        .q_i    (working_modulus),
        .shift_i(shift),
        .valid_i(feed),
        .value_i(coefficient),
        .valid_o(scaled_valid),
        .value_o(scaled)
    );

    xnet_multiples #(
        .Width     (ModulusWidth),
        .Bound     (SmallBound),
        .SmallWidth(SmallWidth)
    ) u_multiples (
        .clk_i,
        .clear_i    (clear),
        .q_i        (working_modulus),
        .valid_i    (scaled_valid),
        .value_i    (scaled),
        .valid_o    (multiples_valid[k]),
        .multiples_o(multiples[k])
    );
  end

  logic [Gamma-1:0][SumWidth-1:0] sums;

  xnet_lanes #(
      .Lanes       (Lanes),
      .Beta        (Beta),
      .Gamma       (Gamma),
      .SmallWidth  (SmallWidth),
      .ModulusWidth(ModulusWidth),
      .SumWidth    (SumWidth),
      .Reduce      (AnyModulus != 0 && ReduceAtReadout == 0)
  ) u_lanes (
      .clk_i,
      .clear_i     (clear),
      .n_i         (ring.n),
      .q_i         (ring.q),
      .accumulate_i(accumulate),
      .selectors_i (selectors),
      .multiples_i (multiples),
      .drain_i     (drain),
      .sums_o      (sums)
  );

  xnet_readout #(
      .Gamma       (Gamma),
      .ModulusWidth(ModulusWidth),
      .Headroom    (Headroom),
      .AnyModulus  (AnyModulus != 0)
  ) u_readout (
      .clk_i,
      .clear_i     (clear),
      .q_i         (ring.q),
      .reciprocal_i(reciprocal),
      .valid_i     (readout_wanted),
      .ready_o     (readout_ready),
      .sums_i      (sums),
      .valid_o     (readout_valid),
      .ready_i     (result_ready),
      .word_o      (readout)
  );

endmodule
