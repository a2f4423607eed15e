// use MIB SECONDS: says "task", touches the memory, and sleeps for long enough to be sampled.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  puts("task");
  fflush(stdout);
  const size_t size = (size_t)atoi(argv[1]) << 20;
  volatile char* memory = malloc(size);
  for (size_t i = 0; i < size; i += 4096) memory[i] = 1;
  sleep(atoi(argv[2]));
  return 0;
}
