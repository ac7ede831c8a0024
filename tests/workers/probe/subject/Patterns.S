// Machine code that a translator can get wrong. Each function returns a number
// that depends on the state that it has to keep.

        .macro  function name
        .balign 32
        .globl  \name
        .type   \name, @function
\name:
        .endm

        .text
// The probe replaces these three. Under a tracer, the traps mark the stretch.
        function _ZN4llvm12getPassTimerEPNS_4PassE
        mov     %rdi, %rax
        ret
        function _ZN4llvm5Timer10startTimerEv
        int3
        ret
        function _ZN4llvm5Timer9stopTimerEv
        int3
        ret

// The flags, every scratch register and the red zone live across a jump table.
        function keepStateOverJumpTable
        mov     %rdi, %rax
        and     $3, %eax
        lea     table(%rip), %rdx
        movslq  (%rdx,%rax,4), %rax
        add     %rdx, %rax
        mov     $11, %r11d
        mov     $10, %r10d
        mov     $7, %ecx
        mov     %rdi, -8(%rsp)
        cmp     $20, %rdi
        jmp     *%rax
0:      adc     $100, %r11
1:      adc     %r10, %r11
2:      jb      4f
3:      jz      5f
        add     %rcx, %r11
4:      sbb     %rcx, %r11
5:      mov     -8(%rsp), %rax
        add     %r11, %rax
        ret
        .section .rodata
table:  .long   0b - table, 1b - table, 2b - table, 3b - table
        .text

// A carry lives across blocks, a loop instruction, a call and a system call.
        function keepFlagsOverBlocks
        lea     1(%rdi), %rcx
        xor     %r8d, %r8d
        stc
1:      adc     $-1, %r8
        jmp     2f
        ud2
2:      call    3f
        loop    1b
        jrcxz   4f
        ud2
3:      ret
4:      mov     $39, %eax               // getpid
        syscall
        adc     $0, %r8
        mov     %r8, %rax
        ret

// RIP-relative operands with immediates after them, and as branch targets.
        function useRelativeOperands
        movl    $5, cell(%rip)
        add     %edi, cell(%rip)
        imul    $3, cell(%rip), %eax
        cmpb    $9, cell(%rip)
        jne     1f
        lock
1:      incl    cell(%rip)
        pshufd  $0, cell(%rip), %xmm0
        movd    %xmm0, %r11d
        call    *callee(%rip)
        jmp     *resume(%rip)
addOne: inc     %eax
        mov     $3, %r11d
        ret
after:  add     %r11d, %eax
        add     cell(%rip), %eax
        ret
        .data
        .balign 16
cell:   .skip   16
callee: .quad   addOne
resume: .quad   after
        .text

// The x87 stack and the MMX registers, which the counter uses too.
        function useFloatingRegisters
        mov     %rdi, -8(%rsp)
        fildq   -8(%rsp)
        fld1
        test    $1, %dil
        jz      1f
        fadd    %st(1), %st
1:      fmulp
        fisttpq -8(%rsp)
        movq    -8(%rsp), %mm0
        movq    %rdi, %mm3
        jmp     2f
2:      paddq   %mm3, %mm0
        pshufb  %mm3, %mm3
        movq    %mm0, %rax
        emms
        ret

// A block longer than one addition can count, and a repeated string store.
        function runLongBlock
        mov     %rdi, %rdx
        .rept   700
        lea     1(%rdx), %rdx
        nop
        .endr
        lea     -64(%rsp), %rdi
        mov     $40, %ecx
        rep stosb
        mov     %rdx, %rax
        ret

        .section .note.GNU-stack, "", @progbits
