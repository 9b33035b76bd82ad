// Starts instructions on the state machines, and gives them the bus: the multiplier first.
module ntru_processor
  import port_pkg::*;
  import ntru_pkg::*;
#(
    parameter int Lanes         = 32,
    parameter bit Parallel      = 1'b1,
    parameter bit SharedControl = 1'b1,
    parameter int InverterSteps = 4,
    parameter int SorterLayers  = 3
) (
    input logic clk_i,
    input logic clear_i,

    input  set_t         set_i,
    input  instruction_t instruction_i,
    input  logic         instruction_valid_i,
    output logic         instruction_ready_o,
    output logic         finished_o,           // with the instruction Finish

    output access_t access_o,
    input  word_t   read_data_i,

    output logic                 multiplying_o,
    output logic                 multiplier_busy_o,
    output logic [SideUnits-1:0] side_busy_o
);

  unit_e unit;
  logic finishes, for_multiplier, for_side, waits_for_all, start;
  assign unit = unit_of(instruction_i.operation);
  assign finishes = instruction_i.operation == Finish;
  assign for_multiplier = unit == Multiplier;
  assign for_side = unit < Multiplier;
  assign waits_for_all = !Parallel || instruction_i.alone || finishes;

  assign instruction_ready_o = !(multiplier_busy_o && (for_multiplier || waits_for_all)) &&
                               !(|side_busy_o && (for_side || waits_for_all));
  assign start = instruction_valid_i && instruction_ready_o;
  assign finished_o = start && finishes;

  access_t multiplier_access, side_access;
  index_t finished_words;
  assign access_o = multiplier_access.valid ? multiplier_access : side_access;

  ntru_multiplier #(
      .Lanes(Lanes)
  ) u_multiplier (
      .clk_i,
      .clear_i,
      .n_i             (set_i.n),
      .q_bits_i        (set_i.q_bits),
      .start_i         (start && for_multiplier),
      .instruction_i,
      .access_o        (multiplier_access),
      .read_data_i,
      .busy_o          (multiplier_busy_o),
      .multiplying_o,
      .finished_words_o(finished_words)
  );

  ntru_side_units #(
      .SharedControl(SharedControl),
      .InverterSteps(InverterSteps),
      .SorterLayers (SorterLayers)
  ) u_side_units (
      .clk_i,
      .clear_i,
      .set_i,
      .start_i           (start && for_side),
      .instruction_i,
      .multiplier_busy_i (multiplier_busy_o),
      .multiplier_words_i(finished_words),
      .access_o          (side_access),
      .bus_free_i        (!multiplier_access.valid),
      .read_data_i,
      .active_o          (side_busy_o)
  );

endmodule
