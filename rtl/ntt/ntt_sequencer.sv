// The rows that a pass reads and writes, and the twiddle factors that it wants.
//
// Every layer has the same geometry (Pease's). Forwards, step r reads row r of each half and writes
// rows 2r and 2r + 1 of the other slot; backwards it is the other way round. So no network lies
// between the banks and the butterflies, and a layer's first step needs only the first half of the
// layer before.
module ntt_sequencer
  import ntt_pkg::*;
#(
    parameter int Butterflies = 8,
    parameter int Twiddles = MergedTable,
    parameter int RowBits = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input logic       active_i,
    input logic       transform_i,
    input logic       inverse_i,
    input arguments_t arguments_i,
    input ring_t      ring_i,

    // The request and the read are registered. The write is for the memories to register.
    output twiddle_request_t request_o,

    output logic                         read_o,
    output logic                         read_is_sum_o,  // what `multiply` will add to
    output logic [1:0][1:0][RowBits-1:0] read_rows_o,    // for each memory

    output logic                    write_o,
    output logic [1:0][RowBits-1:0] write_rows_o,

    output logic done_o
);

  typedef logic [RowBits-1:0] row_t;

  layer_t layer_q;
  index_t tick_q;

  logic [3:0] half_bits;  // log2 of the rows in half a polynomial
  logic last_layer, two_beats;
  index_t steps, lead, gap, issuing, elapsed, step;
  assign half_bits = ring_i.log_n - 4'($clog2(Butterflies) + 1);
  assign steps = index_t'(1) << half_bits;
  assign last_layer = !transform_i || layer_q == ring_i.layers - 1'b1;
  assign two_beats = !transform_i && arguments_i.accumulate;
  assign issuing = steps << two_beats;

  // Factors that are computed are asked for ahead of their rows.
  always_comb begin
    automatic logic weighs = !transform_i && arguments_i.factor >= Weight;
    lead = weighs || (transform_i && Twiddles == Computed) ? index_t'(MultiplierStages) : '0;
  end

  // The paper's designs let the pipeline empty after each layer, only to match its counts. The
  // default waits just until the middle of the last layer has been written.
  localparam index_t Drain = index_t'(PipelineStages);
  always_comb begin
    if (last_layer || Twiddles != MergedTable) gap = Drain;
    else gap = steps >> 1 > Drain ? '0 : Drain + 1'b1 - (steps >> 1);
  end

  // A layer is never shorter than its pipeline, so there is time to work out when it will end.
  index_t last_but_one_q;
  logic last_tick_q;
  assign done_o = last_tick_q && last_layer;

  always_ff @(posedge clk_i) begin
    if (!active_i) begin
      tick_q         <= '0;
      layer_q        <= '0;
      last_but_one_q <= '1;
      last_tick_q    <= 1'b0;
    end else begin
      tick_q         <= last_tick_q ? '0 : tick_q + 1'b1;
      layer_q        <= layer_q + layer_t'(last_tick_q);
      last_but_one_q <= issuing + (lead + gap - index_t'(2));
      last_tick_q    <= tick_q == last_but_one_q;
    end
  end

  logic read, read_is_sum;
  assign elapsed = tick_q - lead;
  assign step = elapsed >> two_beats;
  assign read = active_i && elapsed < issuing;
  assign read_is_sum = two_beats && !elapsed[0];

  function automatic logic [1:0][RowBits-1:0] rows(logic [3:0] slot, index_t at, logic neighbours);
    row_t base = row_t'(slot) << (half_bits + 1'b1);
    if (neighbours) return {base | row_t'({at, 1'b1}), base | row_t'({at, 1'b0})};
    return {base | row_t'(steps) | row_t'(at), base | row_t'(at)};
  endfunction

  // Layers go to and fro between slots a and b.
  logic [3:0] source;
  row_t [1:0] source_rows;
  assign source = layer_q[0] ? arguments_i.b : arguments_i.a;
  assign source_rows = rows(read_is_sum ? arguments_i.to : source, step, inverse_i);

  always_ff @(posedge clk_i) begin
    request_o <= '{
        transform: transform_i,
        inverse: transform_i ? inverse_i : arguments_i.factor == InverseWeight,
        layer: inverse_i ? ring_i.layers - 1'b1 - layer_q : layer_q,
        first: tick_q * index_t'(Butterflies)
    };
    read_o <= rst_ni && read;
    read_is_sum_o <= read_is_sum;
    read_rows_o[0] <= source_rows;
    read_rows_o[1] <= !transform_i && arguments_i.factor == Polynomial
        ? rows(arguments_i.b, step, 1'b0) : source_rows;
  end

  typedef struct packed {
    logic   valid;
    logic   odd_layer;
    index_t step;
  } tag_t;

  tag_t [PipelineStages-1:0] tags_q;
  tag_t arrived;
  assign arrived = tags_q[PipelineStages-1];

  always_ff @(posedge clk_i) begin
    tags_q <= {tags_q[PipelineStages-2:0], read && !read_is_sum, layer_q[0], step};
    if (!active_i) for (int i = 0; i < PipelineStages; i++) tags_q[i].valid <= 1'b0;
  end

  assign write_o = active_i && arrived.valid;
  assign write_rows_o = rows(
      !transform_i ? arguments_i.to : arrived.odd_layer ? arguments_i.a : arguments_i.b,
      arrived.step,
      transform_i && !inverse_i
  );

  logic unused_inputs;
  assign unused_inputs = ^{ring_i.q, ring_i.q_inverse, arguments_i.constant, arguments_i.reserved,
                           arguments_i.a_halves, arguments_i.b_halves, arguments_i.memories};

endmodule
