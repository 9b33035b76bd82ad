// The NTT multiplier of Xu et al. (2023): two transform units, each with its own banked memory.
//
// Passes and writes run a cycle behind the command's control, so that decoding never reaches a
// RAM's write port or a butterfly. That costs nothing: the last write lands with the status word.
module ntt
  import port_pkg::*;
  import ntt_pkg::*;
#(
    // In each unit: 2, 4 or 8 with the merged table. Each costs three multipliers.
    parameter int Butterflies = 8,
    // As in ntt_pkg. EvenPowers needs two butterflies and Computed one; each adds a modular
    // multiplier to a unit, and has only the paper's ring.
    parameter int Twiddles = MergedTable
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

    output logic [2:0] activity_o
);

  localparam bit Merged = Twiddles == MergedTable;
  localparam bit PaperShape = Twiddles inside {1, 2} && Butterflies == 3 - Twiddles;

  if (Merged ? !(Butterflies inside {2, 4, 8}) : !PaperShape) begin : g_bad_parameters
    $error("ntt takes Twiddles 0 with Butterflies 2, 4 or 8; Twiddles 1 with 2; or 2 with 1");
  end

  // A memory holds two of the longest polynomials, since a transform goes to and fro.
  localparam int LogCapacity = Merged ? 11 : PaperLogN + 1;
  localparam int LineWidth = 2 * Butterflies;
  localparam int PerWord = LineWidth < 4 ? LineWidth : 4;
  localparam int RowBits = LogCapacity - $clog2(Butterflies);
  localparam word_t Description[4] = '{
      word_t'(PerWord),
      word_t'(2 ** LogCapacity),
      Merged ? '0 : word_t'(PaperQ),
      Merged ? '0 : word_t'(2 ** PaperLogN)
  };

  typedef logic [RowBits-1:0] row_t;
  typedef residue_t [1:0][Butterflies-1:0] line_t;

  command_t command;
  status_e status;
  word_t operand, result;
  logic running, done, operand_valid, operand_ready, result_valid, result_ready;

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

  ring_t ring;

  ntt_decoder #(
      .Twiddles   (Twiddles),
      .LogCapacity(LogCapacity)
  ) u_decoder (
      .clk_i,
      .rst_ni,
      .command_i(command),
      .running_i(running),
      .status_o (status),
      .ring_o   (ring)
  );

  arguments_t arguments;
  logic accepted, describing, wiping, for_table, loading, storing, inverse, transform, computing;
  assign arguments = command.arguments[$bits(arguments_t)-1:0];
  assign accepted = running && status == StatusOk;
  assign describing = running && command.opcode == OpDescribe;
  assign wiping = running && command.opcode == OpWipe;
  assign for_table = command.opcode == OpLoadTable;
  assign loading = accepted && (for_table || command.opcode == OpLoad);
  assign storing = accepted && command.opcode == OpStore;
  assign inverse = command.opcode == OpInverse;
  assign transform = inverse || command.opcode == OpForward;
  assign computing = accepted && (transform || command.opcode == OpMultiply);

  logic [1:0] described_q;
  always_ff @(posedge clk_i) described_q <= describing ? described_q + 2'(result_ready) : '0;

  line_t [1:0] read_lines, computed_lines;
  line_t loaded_line;
  word_t stored_word;
  index_t read_line, write_line;
  logic [3:0] log_length, log_lines;
  logic stored_valid, line_write, transfer_done;
  assign log_length = wiping ? 4'(LogCapacity) : for_table ? ring.layers : ring.log_n;
  assign log_lines = log_length - 4'($clog2(LineWidth));
  assign operand_ready = loading;
  assign result_valid = describing || stored_valid;
  assign result = describing ? Description[described_q] : stored_word;

  ntt_transfer #(
      .LineWidth(LineWidth),
      .PerWord  (PerWord)
  ) u_transfer (
      .clk_i,
      .loading_i      (loading),
      .storing_i      (storing),
      .wiping_i       (wiping),
      .last_line_i    (~(index_t'('1) << log_lines)),
      .operand_i      (operand),
      .operand_valid_i(operand_valid),
      .result_o       (stored_word),
      .result_valid_o (stored_valid),
      .result_ready_i (result_ready),
      .read_line_o    (read_line),
      .read_data_i    (read_lines[arguments.memories[1]]),
      .write_o        (line_write),
      .write_line_o   (write_line),
      .write_data_o   (loaded_line),
      .done_o         (transfer_done)
  );

  twiddle_request_t request;
  row_t [1:0][1:0] pass_read_rows;
  row_t [1:0] pass_write_rows;
  logic pass_read, read_is_sum, pass_write, pass_done;

  ntt_sequencer #(
      .Butterflies(Butterflies),
      .Twiddles   (Twiddles),
      .RowBits    (RowBits)
  ) u_sequencer (
      .clk_i,
      .rst_ni,
      .active_i     (computing),
      .transform_i  (transform),
      .inverse_i    (inverse),
      .arguments_i  (arguments),
      .ring_i       (ring),
      .request_o    (request),
      .read_o       (pass_read),
      .read_is_sum_o(read_is_sum),
      .read_rows_o  (pass_read_rows),
      .write_o      (pass_write),
      .write_rows_o (pass_write_rows),
      .done_o       (pass_done)
  );

  assign done = computing ? pass_done
              : describing ? result_ready && &described_q
              : loading || storing || wiping ? transfer_done : running;

  // While it wipes, the zeros that enter the pipelines push everything else out.
  logic enable_q, transform_q, inverse_q;

  always_ff @(posedge clk_i) begin
    enable_q    <= computing || wiping;
    transform_q <= transform;
    inverse_q   <= inverse;
  end

  residue_t [1:0][Butterflies-1:0] factors;
  logic [Butterflies-1:0] negate;

  if (Merged) begin : g_merged
    residue_t [Butterflies-1:0] shared;
    assign factors = {2{shared}};

    ntt_merged_table #(
        .Butterflies(Butterflies)
    ) u_table (
        .clk_i,
        .ring_i      (ring),
        .request_i   (request),
        .write_i     (for_table && line_write),
        .write_line_i(write_line),
        .write_data_i(loaded_line),
        .factors_o   (shared),
        .negate_o    (negate)
    );
  end else if (Twiddles == EvenPowers) begin : g_even_powers
    ntt_even_powers u_powers (
        .clk_i,
        .enable_i (enable_q),
        .ring_i   (ring),
        .request_i(request),
        .factors_o(factors),
        .negate_o (negate)
    );
  end else begin : g_computed
    assign negate = '0;
    for (genvar unit = 0; unit < 2; unit++) begin : g_unit
      ntt_computed_powers #(
          .Unit(unit)
      ) u_powers (
          .clk_i,
          .enable_i (enable_q),
          .ring_i   (ring),
          .request_i(request),
          .factor_o (factors[unit])
      );
    end
  end

  ntt_datapath #(
      .Butterflies(Butterflies)
  ) u_datapath (
      .clk_i,
      .enable_i     (enable_q),
      .ring_i       (ring),
      .transform_i  (transform_q),
      .inverse_i    (inverse_q),
      .arguments_i  (arguments),
      .read_i       (pass_read),
      .read_is_sum_i(read_is_sum),
      .rows_i       (read_lines),
      .factors_i    (factors),
      .negate_i     (negate),
      .rows_o       (computed_lines)
  );

  function automatic row_t [1:0] rows_of(logic [3:0] slot, index_t line);
    row_t first = row_t'(slot) << (ring.log_n - 4'($clog2(Butterflies))) | row_t'({line, 1'b0});
    return {first | row_t'(1), first};
  endfunction

  row_t [1:0] write_rows_q;
  logic write_computed_q;

  always_ff @(posedge clk_i) begin
    write_rows_q     <=
        pass_write ? pass_write_rows : rows_of(wiping ? '0 : arguments.a, write_line);
    write_computed_q <= pass_write;
  end

  for (genvar unit = 0; unit < 2; unit++) begin : g_memory
    logic chosen, write_q;
    assign chosen = arguments.memories[unit];
    // A unit is busy in a transform of its memory, and in every `multiply`.
    assign activity_o[unit] = computing && (chosen || !transform);

    always_ff @(posedge clk_i) begin
      if (!rst_ni) write_q <= 1'b0;
      else write_q <= wiping || (chosen && (pass_write || (line_write && !for_table)));
    end

    ntt_memory #(
        .Width(Butterflies * $bits(residue_t)),
        .Rows (2 ** RowBits)
    ) u_memory (
        .clk_i,
        .rst_ni,
        .read_i      (pass_read || storing),
        .read_rows_i (pass_read ? pass_read_rows[unit] : rows_of(arguments.a, read_line)),
        .read_data_o (read_lines[unit]),
        .write_i     (write_q),
        .write_rows_i(write_rows_q),
        .write_data_i(write_computed_q ? computed_lines[unit] : loaded_line)
    );
  end

  assign activity_o[2] = loading || storing || wiping;

endmodule
