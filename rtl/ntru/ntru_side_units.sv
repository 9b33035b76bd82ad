// The state machines that run beside the multiplier, one at a time, and the registers that they
// work on. They get the bus in the cycles that the multiplier leaves free.
module ntru_side_units
  import port_pkg::*;
  import ntru_pkg::*;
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
    input  word_t   read_data_i,

    output logic [SideUnits-1:0] active_o
);

  localparam int ControlSets = SharedControl ? 1 : SideUnits;

  instruction_t job_q;
  logic busy_q;
  logic [1:0] unit;
  assign unit = 2'(unit_of(job_q.operation));
  assign active_o = SideUnits'(busy_q) << unit;

  // A word that was read is seen in its register in the cycle in which it arrives.
  registers_t registers_q, registers;
  logic arrives_q;
  logic [1:0] target_q;
  always_comb begin
    registers = registers_q;
    if (arrives_q) registers[target_q] = read_data_i;
  end

  control_t [ControlSets-1:0] control_q;
  move_t moves[SideUnits];
  move_t move;
  logic advance;
  assign move = moves[0] | moves[1] | moves[2] | moves[3];  // an idle unit's is zero
  assign advance = busy_q && (bus_free_i || !move.access.valid);
  assign access_o = move.access;

  ntru_inverter #(
      .Steps(InverterSteps)
  ) u_inverter (
      .active_i   (active_o[2'(Inverter)]),
      .job_i      (job_q),
      .set_i,
      .control_i  (control_q[int'(Inverter)%ControlSets]),
      .registers_i(registers),
      .move_o     (moves[2'(Inverter)])
  );

  ntru_sorter #(
      .Layers(SorterLayers)
  ) u_sorter (
      .clk_i,
      .clear_i,
      .advance_i  (advance),
      .active_i   (active_o[2'(Sorter)]),
      .job_i      (job_q),
      .set_i,
      .control_i  (control_q[int'(Sorter)%ControlSets]),
      .registers_i(registers),
      .move_o     (moves[2'(Sorter)])
  );

  ntru_converter u_converter (
      .clk_i,
      .clear_i,
      .advance_i  (advance),
      .active_i   (active_o[2'(Converter)]),
      .job_i      (job_q),
      .set_i,
      .control_i  (control_q[int'(Converter)%ControlSets]),
      .registers_i(registers),
      .move_o     (moves[2'(Converter)])
  );

  ntru_mod3_multiplier u_mod3_multiplier (
      .active_i      (active_o[2'(Mod3Multiplier)]),
      .job_i         (job_q),
      .set_i,
      .control_i     (control_q[int'(Mod3Multiplier)%ControlSets]),
      .registers_i   (registers),
      .a_is_growing_i(multiplier_busy_i),
      .a_words_i     (multiplier_words_i),
      .move_o        (moves[2'(Mod3Multiplier)])
  );

  for (genvar i = 0; i < ControlSets; i++) begin : g_control
    always_ff @(posedge clk_i) begin
      if (clear_i || start_i) control_q[i] <= '0;
      else if (advance && SharedControl) control_q[i] <= move.control;
      else if (advance && active_o[i]) control_q[i] <= moves[i].control;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      busy_q      <= 1'b0;
      job_q       <= '0;
      registers_q <= '0;
      arrives_q   <= 1'b0;
      target_q    <= '0;
    end else begin
      if (start_i) job_q <= instruction_i;
      busy_q      <= start_i || (busy_q && !(advance && move.done));
      registers_q <= advance ? move.registers : registers;
      arrives_q   <= advance && move.access.valid && !move.access.write;
      target_q    <= move.target;
    end
  end

endmodule
