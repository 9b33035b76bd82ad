// Decodes commands, answers `describe`, sweeps the RAMs for `wipe`, and steps through the phases.
module mlkem_control
  import port_pkg::*;
  import kem_pkg::*;
  import mlkem_pkg::*;
#(
    parameter int RowBits = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  command_t command_i,
    input  logic     running_i,
    output logic     done_o,
    output status_e  status_o,

    output word_t description_o,  // zero unless valid
    output logic  description_valid_o,
    input  logic  result_ready_i,

    // Between operations every unit is held cleared, which leaves only the RAMs for `wipe`.
    output logic       clear_o,
    output logic       restart_o,    // also between phases
    output operation_e operation_o,
    output phase_e     phase_o,
    output index_t     last_o,
    input  logic       phase_done_i,
    input  logic       sent_all_i,

    output logic               wipe_o,
    output logic [RowBits-1:0] wipe_row_o
);

  localparam int Algorithms = 3;
  localparam int NameCharacters = 33;
  localparam logic [8*MostNameCharacters-1:0] Names = "ML-KEM-512 ML-KEM-768 ML-KEM-1024";
  localparam int DescriptionWords = 1 + (NameCharacters + 7) / 8;

  function automatic word_t [7:0] description();
    word_t [7:0] words = '0;
    words[0] = 2 ** Algorithms - 1;  // each has a seed
    for (int i = 1; i < DescriptionWords; i++) words[i] = text_word(Names, NameCharacters, i - 1);
    return words;
  endfunction

  localparam word_t [7:0] Description = description();

  typedef enum logic [2:0] {
    Idle,
    Describing,
    Wiping,
    Operating,
    Refusing
  } state_e;

  function automatic phase_e first_phase(opcode_t opcode);
    return opcode == OpEncaps ? Encrypt : opcode == OpDecaps ? Decrypt : Expand;
  endfunction

  state_e state_q;
  logic [RowBits-1:0] count_q;
  index_t last_dirty_page_q;

  logic is_operation, starts, swept, next_phase;
  assign is_operation = command_i.opcode inside {OpKeygen, OpEncaps, OpDecaps, OpDecapsSeed};
  assign starts = state_q == Idle && running_i && is_operation &&
      command_i.arguments < 56'(Algorithms);

  assign wipe_o = state_q == Wiping;
  assign wipe_row_o = count_q;
  assign swept = count_q == {last_dirty_page_q, {(RowBits - $bits(index_t)) {1'b1}}};

  assign description_valid_o = state_q == Describing;
  assign description_o = description_valid_o ? Description[count_q[2:0]] : '0;

  assign next_phase = phase_done_i && !restart_o && phase_o != Encrypt &&
      operation_o != Keygen;

  assign status_o = state_q != Refusing ? StatusOk :
      is_operation ? StatusBadArgument : StatusUnknownCommand;

  always_comb begin
    case (state_q)
      Describing: done_o = result_ready_i && count_q[2:0] == 3'(DescriptionWords - 1);
      Wiping:     done_o = swept;
      Operating:  done_o = sent_all_i;
      default:    done_o = state_q == Refusing;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni || done_o) begin
      state_q     <= Idle;
      count_q     <= '0;
      clear_o     <= 1'b1;
      restart_o   <= 1'b1;
      operation_o <= Keygen;
      phase_o     <= Expand;
      last_o      <= '0;
    end else if (starts) begin
      state_q     <= Operating;
      clear_o     <= 1'b0;
      restart_o   <= 1'b0;
      operation_o <= operation_e'(command_i.opcode[1:0]);
      phase_o     <= first_phase(command_i.opcode);
      last_o      <= command_i.arguments[1:0] + 1'b1;
    end else if (state_q == Operating) begin
      restart_o <= next_phase;
      if (next_phase) phase_o <= phase_o == Expand ? Decrypt : Encrypt;
    end else if (state_q == Idle && running_i) begin
      case (command_i.opcode)
        OpDescribe: state_q <= Describing;
        OpWipe:     state_q <= Wiping;
        default:    state_q <= Refusing;
      endcase
    end else if (wipe_o || (description_valid_o && result_ready_i)) begin
      count_q <= count_q + 1'b1;
    end

    // After a reset nothing is known. That wipe is also long enough to flush the pipelines.
    if (!rst_ni) last_dirty_page_q <= '1;
    else if (wipe_o && swept) last_dirty_page_q <= '0;
    else if (last_o > last_dirty_page_q) last_dirty_page_q <= last_o;
  end

endmodule
