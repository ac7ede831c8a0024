// The way from translated code into the runtime and back. See Gate.h.

// x87, SSE, AVX and AVX-512 state.
#define VECTOR_STATE 0xe7

        .text
        .globl  enterRuntime
        .hidden enterRuntime
enterRuntime:
        mov     %rsp, programStack(%rip)
        lea     stackEnd(%rip), %rsp
        pushfq
        .irp    register, r11, rcx, r9, r8, r10, rdx, rsi, rdi, rax
        push    %\register
        .endr
        cld
        mov     $VECTOR_STATE, %eax
        xor     %edx, %edx
        xsave   vectorState(%rip)

        mov     %rsp, %rdi
        call    serveExit
        mov     %rax, resumeAt(%rip)

        mov     $VECTOR_STATE, %eax
        xor     %edx, %edx
        xrstor  vectorState(%rip)
        .irp    register, rax, rdi, rsi, rdx, r10, r8, r9, rcx, r11
        pop     %\register
        .endr
        popfq
        mov     programStack(%rip), %rsp
        jmp     *resumeAt(%rip)

        .bss
        .balign 64
vectorState:
        .skip   4096
        .skip   256 * 1024
stackEnd:
programStack:
        .skip   8
resumeAt:
        .skip   8

        .section .note.GNU-stack, "", @progbits
