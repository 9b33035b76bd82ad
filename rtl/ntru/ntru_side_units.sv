// The state machines that run beside the multiplier, one at a time, and the registers that they
// work on. They get the bus in the cycles that the multiplier leaves free.
module ntru_side_units
  import port_pkg::*;
  import ntru_pkg::*;
  import ntru_units_pkg::*;
#(
    // 1: one set of control registers serves all four (the paper's section 4.5). 0: a set each.
    parameter bit SharedControl = 1'b1,
    parameter int InverterSteps = 4,
    parameter int SorterLayers  = 3
) (
    input logic clk_i,
    input logic clear_i,

    input set_t         set_i,
    input logic         start_i,
    input instruction_t instruction_i,

    input logic   multiplier_busy_i,
    input index_t multiplier_words_i,

    output access_t access_o,
    input  logic    bus_free_i,
    output word_t   write_data_o,
    input  word_t   read_data_i,

    output logic [SideUnits-1:0] active_o
);

  localparam int ControlSets = SharedControl ? 1 : SideUnits;

  instruction_t job_q;
  logic [SideUnits-1:0] active_q;
  control_t [ControlSets-1:0] control_q;
  assign active_o = active_q;

  // Cycle 1: the sequencers.
  move_t moves[SideUnits];
  move_t move;
  orders_t orders, orders_q;
  logic advance;
  assign move = moves[0] | moves[1] | moves[2] | moves[3];  // an idle unit's is zero
  assign advance = bus_free_i || !move.access.valid;
  assign access_o = move.access;

  ntru_inverter_sequencer #(
      .Steps(InverterSteps)
  ) u_inverter_sequencer (
      .active_i (active_q[2'(Inverter)]),
      .job_i    (job_q),
      .n_i      (set_i.n),
      .control_i(control_q[int'(Inverter)%ControlSets]),
      .move_o   (moves[2'(Inverter)]),
      .order_o  (orders.inverter)
  );

  ntru_sorter_sequencer #(
      .Layers(SorterLayers)
  ) u_sorter_sequencer (
      .active_i (active_q[2'(Sorter)]),
      .page_i   (job_q.a),
      .n_i      (set_i.n),
      .control_i(control_q[int'(Sorter)%ControlSets]),
      .move_o   (moves[2'(Sorter)]),
      .order_o  (orders.sorter)
  );

  ntru_converter_sequencer u_converter_sequencer (
      .active_i (active_q[2'(Converter)]),
      .job_i    (job_q),
      .n_i      (set_i.n),
      .control_i(control_q[int'(Converter)%ControlSets]),
      .move_o   (moves[2'(Converter)]),
      .order_o  (orders.converter)
  );

  ntru_mod3_multiplier_sequencer u_mod3_multiplier_sequencer (
      .active_i      (active_q[2'(Mod3Multiplier)]),
      .job_i         (job_q),
      .n_i           (set_i.n),
      .control_i     (control_q[int'(Mod3Multiplier)%ControlSets]),
      .a_is_growing_i(multiplier_busy_i),
      .a_words_i     (multiplier_words_i),
      .move_o        (moves[2'(Mod3Multiplier)]),
      .order_o       (orders.mod3_multiplier)
  );

  for (genvar i = 0; i < ControlSets; i++) begin : g_control
    always_ff @(posedge clk_i) begin
      if (clear_i || start_i) control_q[i] <= '0;
      else if (advance) control_q[i] <= SharedControl ? move.control : moves[i].control;
    end
  end

  // The register that a read will fill: while the memory is addressed, and as its word arrives.
  register_set_t awaited_q, arriving_q;
  logic reads;
  assign reads = bus_free_i && move.access.valid && !move.access.write;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      job_q      <= '0;
      active_q   <= '0;
      orders_q   <= '0;
      awaited_q  <= '0;
      arriving_q <= '0;
    end else begin
      if (start_i) begin
        job_q    <= instruction_i;
        active_q <= SideUnits'(1) << unit_of(instruction_i.operation);
      end else if (advance && move.done) begin
        active_q <= '0;
      end
      orders_q   <= advance ? orders : '0;
      awaited_q  <= register_set_t'(reads) << move.target;
      arriving_q <= awaited_q;
    end
  end

  // Cycle 2: the datapaths. The memory's word comes late in its cycle, so only the register Fetched
  // shows it at once, and only to shallow logic.
  registers_t registers_q;
  word_t fetched;
  update_t updates[SideUnits];
  update_t update;
  assign fetched = arriving_q[Fetched] ? read_data_i : registers_q[Fetched];
  assign update = updates[0] | updates[1] | updates[2] | updates[3];
  assign write_data_o = update.write_data;

  ntru_inverter_datapath #(
      .Steps(InverterSteps)
  ) u_inverter (
      .clk_i,
      .clear_i,
      .top_field_i(set_i.n[4:2]),
      .order_i    (orders_q.inverter),
      .pivot_i    (registers_q[Pivot]),
      .row_i      (fetched),
      .update_o   (updates[2'(Inverter)])
  );

  ntru_sorter_datapath #(
      .Layers(SorterLayers)
  ) u_sorter (
      .clk_i,
      .clear_i,
      .order_i    (orders_q.sorter),
      .registers_i(registers_q[2:0]),
      .fetched_i  (fetched),
      .update_o   (updates[2'(Sorter)])
  );

  ntru_converter_datapath u_converter (
      .clk_i,
      .clear_i,
      .set_i,
      .operation_i(job_q.operation),
      .order_i    (orders_q.converter),
      .registers_i(registers_q[2:0]),
      .fetched_i  (fetched),
      .update_o   (updates[2'(Converter)])
  );

  ntru_mod3_multiplier_datapath u_mod3_multiplier (
      .clk_i,
      .clear_i,
      .top_field_i(set_i.n[4:2]),
      .q_bits_i   (set_i.q_bits),
      .order_i    (orders_q.mod3_multiplier),
      .registers_i(registers_q),
      .sum_i      (fetched),
      .update_o   (updates[2'(Mod3Multiplier)])
  );

  for (genvar i = 0; i < $bits(register_set_t); i++) begin : g_register
    always_ff @(posedge clk_i) begin
      if (clear_i) registers_q[i] <= '0;
      else if (update.changes[i]) registers_q[i] <= update.registers[i];
      else if (arriving_q[i]) registers_q[i] <= read_data_i;
    end
  end

endmodule
