// Which bug is awake: the number in the file `bug` of the working folder. So one build serves all.
package planted;
  function automatic int read_number();
    int file, number;
    file = $fopen("bug", "r");
    void'($fscanf(file, "%d", number));
    $fclose(file);
    return number;
  endfunction

  int bug = read_number();
endpackage
