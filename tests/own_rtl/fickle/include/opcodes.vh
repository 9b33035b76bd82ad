localparam Describe = 8'h01, SetModulus = 8'h10, Load = 8'h11, Store = 8'h12, Multiply = 8'h13;
localparam Add = 8'h14, Subtract = 8'h15, Select = 8'h16;
