// Starts instructions on the state machines, and gives them the bus: the multiplier first.
//
// Each state machine is a sequencer, which never sees a word of data, and a datapath:
//
//   cycle 1   the sequencer asks for the bus, and gives an order
//   cycle 2   the memory is addressed; the datapath obeys the order, and gives any word to write
//   cycle 3   a word that was read arrives
//
// Only a sequencer ever waits, so no handshake can depend on what the memory holds.
module ntru_processor
  import port_pkg::*;
  import ntru_pkg::*;
  import ntru_units_pkg::*;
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
    output word_t   write_data_o,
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

  access_t multiplier_access, side_access, access_q;
  multiplier_order_t multiplier_order, multiplier_order_q;
  word_t multiplier_data, side_data;
  index_t finished_words;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      access_q           <= '0;
      multiplier_order_q <= '0;
    end else begin
      access_q           <= multiplier_access.valid ? multiplier_access : side_access;
      multiplier_order_q <= multiplier_order;
    end
  end

  assign access_o = access_q;
  assign write_data_o = multiplier_order_q.writes ? multiplier_data : side_data;
  assign multiplying_o = multiplier_order_q.multiplies;

  ntru_multiplier_sequencer #(
      .Lanes(Lanes)
  ) u_multiplier_sequencer (
      .clk_i,
      .clear_i,
      .n_i             (set_i.n),
      .start_i         (start && for_multiplier),
      .instruction_i,
      .access_o        (multiplier_access),
      .order_o         (multiplier_order),
      .busy_o          (multiplier_busy_o),
      .finished_words_o(finished_words)
  );

  ntru_multiplier_datapath #(
      .Lanes(Lanes)
  ) u_multiplier (
      .clk_i,
      .q_bits_i    (set_i.q_bits),
      .order_i     (multiplier_order_q),
      .read_data_i,
      .write_data_o(multiplier_data)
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
      .write_data_o      (side_data),
      .read_data_i,
      .active_o          (side_busy_o)
  );

endmodule
