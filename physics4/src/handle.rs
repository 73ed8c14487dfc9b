//! The names of a world's bodies and joints.

macro_rules! handle {
    ($(#[$attribute:meta])* $Name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $Name {
            pub(crate) index: u32,
            pub(crate) generation: u32,
        }

        /// A number that is never zero, to keep in a script or to send over a network.
        impl From<$Name> for u64 {
            fn from(handle: $Name) -> Self {
                Self::from(handle.generation) << 32 | Self::from(handle.index)
            }
        }

        /// The handle that gave this number. Any other number names nothing.
        impl From<u64> for $Name {
            fn from(bits: u64) -> Self {
                Self { index: bits as u32, generation: (bits >> 32) as u32 }
            }
        }
    };
}

handle! {
    /// Names a body in a [`World`](crate::World), and in its clones and saved copies. Once the body is removed it names nothing.
    #[doc(alias = "RigidBodyHandle")]
    BodyHandle
}

handle! {
    /// Names a joint in a [`World`](crate::World), and in its clones and saved copies. Once the joint is gone it names nothing.
    #[doc(alias = "ImpulseJointHandle")]
    JointHandle
}
