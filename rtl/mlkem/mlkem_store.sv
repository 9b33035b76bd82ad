// The byte strings of one operation: keys, the ciphertext, seeds and noise, all still packed.
//
// A region is written once and then read, so one mark for each is all that orders the units.
module mlkem_store
  import port_pkg::*;
  import mlkem_pkg::*;
  import mlkem_layout_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input logic   new_phase_i,
    input phase_e phase_i,
    input index_t last_i,

    input logic wipe_i,
    input row_t wipe_row_i,

    input  transfer_t reads_i  [Readers],
    output fetched_t  fetched_o[Readers],
    input  logic      takes_i  [Readers],

    input  transfer_t writes_i   [Writers],
    input  offer_t    offers_i   [Writers],
    output logic      accepts_o  [Writers],
    output logic      completes_o[Writers]   // the region's last word is being written
);

  // A decapsulation from a seed makes noise twice.
  function automatic logic [Regions-1:0] regions_of_one_phase();
    logic [Regions-1:0] regions;
    for (int i = 0; i < Regions; i++) regions[i] = is_noise(region_t'(i)) || region_t'(i) == Coins;
    return regions;
  endfunction

  localparam logic [Regions-1:0] OfOnePhase = regions_of_one_phase();

  logic [Regions-1:0] written_q, completed;
  word_t bank_words[Banks];

  logic [Readers-1:0] read_requests, read_grants;
  address_t read_addresses[Readers];

  for (genvar port = 0; port < Readers; port++) begin : g_reader
    mlkem_reader u_reader (
        .clk_i,
        .clear_i,
        .phase_i,
        .last_i,
        .written_i   (written_q),
        .transfer_i  (reads_i[port]),
        .fetched_o   (fetched_o[port]),
        .take_i      (takes_i[port]),
        .request_o   (read_requests[port]),
        .address_o   (read_addresses[port]),
        .granted_i   (read_grants[port]),
        .bank_words_i(bank_words)
    );
  end

  always_comb begin
    read_grants = read_requests;
    for (int port = 0; port < Readers; port++) begin
      for (int other = 0; other < port; other++) begin
        if (read_requests[other] && read_addresses[other].bank == read_addresses[port].bank) begin
          read_grants[port] = 1'b0;
        end
      end
    end
  end

  logic [Writers-1:0] writing, write_requests;
  address_t write_addresses[Writers];

  for (genvar port = 0; port < Writers; port++) begin : g_writer
    logic outranked, step, last;

    always_comb begin
      outranked = 1'b0;
      for (int other = 0; other < port; other++) begin
        outranked |= write_requests[other] &&
                     write_addresses[other].bank == write_addresses[port].bank;
      end
    end

    assign write_requests[port] = writing[port] && offers_i[port].valid;
    assign accepts_o[port] = writing[port] && !outranked;
    assign step = write_requests[port] && !outranked;
    assign completes_o[port] = step && last;

    mlkem_walker u_walker (
        .clk_i,
        .clear_i,
        .phase_i,
        .last_i,
        .transfer_i(writes_i[port]),
        .step_i    (step),
        .active_o  (writing[port]),
        .address_o (write_addresses[port]),
        .last_o    (last)
    );
  end

  always_comb begin
    completed = '0;
    for (int port = 0; port < Writers; port++) begin
      completed |= Regions'(completes_o[port]) << writes_i[port].region;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) written_q <= '0;
    else written_q <= (new_phase_i ? written_q & ~OfOnePhase : written_q) | completed;
  end

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    logic write;
    row_t write_row, read_row;
    word_t write_word;

    always_comb begin
      read_row = '0;
      for (int port = Readers - 1; port >= 0; port--) begin
        if (read_requests[port] && read_addresses[port].bank == bank_e'(bank)) begin
          read_row = read_addresses[port].row;
        end
      end

      {write, write_row, write_word} = {wipe_i, wipe_row_i, word_t'(0)};
      for (int port = Writers - 1; port >= 0; port--) begin
        if (write_requests[port] && write_addresses[port].bank == bank_e'(bank)) begin
          {write, write_row, write_word} = {1'b1, write_addresses[port].row, offers_i[port].word};
        end
      end
    end

    ram #(
        .Width($bits(word_t)),
        .Depth(2 ** $bits(row_t))
    ) u_ram (
        .clk_i,
        .write_i        (write),
        .write_address_i(write_row),
        .write_data_i   (write_word),
        .read_address_i ('{read_row}),
        .read_data_o    (bank_words[bank:bank])
    );
  end

endmodule
