! Short, deferred-length and component character data arrive with all their bytes.
program character_lengths
  implicit none
  type :: label
    integer :: n
    character(5) :: text
  end type
  character(1) :: one
  character(4) :: four, out(4)
  character(:), allocatable :: word, words(:)
  character(3), allocatable :: codes(:)
  type(label) :: l
  one = 'x'; four = 'abcd'; word = 'deferred'; words = ['alpha', 'omega']; codes = ['abc', 'def']; l = label(1, 'hello')
  out = '....'
  !$omp target map(tofrom: out, word, words, codes, l%text, l%n)
  out(1)(1:1) = one
  out(2) = four
  word(8:8) = 'D'
  words(2)(5:5) = 'A'
  codes(2)(3:3) = 'F'
  l%text(5:5) = 'O'
  !$omp end target
  if (out(1) /= 'x...' .or. out(2) /= 'abcd') error stop 1
  if (word /= 'deferreD') error stop 2
  if (words(2) /= 'omegA') error stop 3
  if (codes(2) /= 'deF') error stop 4
  if (l%text /= 'hellO') error stop 5
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
